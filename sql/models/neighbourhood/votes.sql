-- What the neighbours make of a movie: their vote, and the weighted average of their ratings.
-- One row per (user_id, movie_id) with any evidence.
SELECT
    user_id,
    movie_id,
    sum(vote) AS vote,
    sum(weight * rating) AS weighted_sum,
    sum(predictive_weight * deviation) / nullif(sum(abs(predictive_weight)), 0) AS deviation,
    {% if axis == 'movie' %}
    arg_max(via_id, vote - tie_break) AS because_id,
    {% endif %}
    count(*) AS support
FROM {{ ref('evidence') }}
GROUP BY user_id, movie_id
