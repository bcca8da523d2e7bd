-- The ratings of the people being served, with how much each counts. One row per (user_id, movie_id).
-- `recency` halves with every `half_life` newer ratings; a rating with no time counts as the newest.
-- `tie_break` is a tiny amount, rising with the movie's id, that settles which of two equal reasons is given.
{% from 'shared/scale.jinja' import liking with context %}
SELECT
    user_id,
    movie_id,
    rating,
    {{ liking('rating') }} AS liking,
    {% if half_life %}
    pow(0.5, (rank() OVER (PARTITION BY user_id ORDER BY rated_at DESC NULLS FIRST) - 1) / {{ half_life }}) AS recency,
    {% else %}
    1 AS recency,
    {% endif %}
    row_number() OVER (PARTITION BY user_id ORDER BY movie_id) * 1e-13 AS tie_break
FROM {{ ref('profiles') }}
