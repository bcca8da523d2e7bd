-- Roughly what a movie takes: `cells` rows kept, and `work` in rows joined. One row per movie.
-- The job is to predict the pairs that are asked for, or else to compare each rated movie with all others.
{% set asked = 'per_pair' in costs and bound('pairs') %}
SELECT id, cells, pair_rows + 8 * cells AS work
FROM (
    SELECT
        given.movie_id AS id,
        coalesce(sum(totals.n_ratings), 0)::BIGINT AS pair_rows,
        least(pair_rows, any_value(community.n_movies)){% if asked %} + {{ costs.per_pair }} * count(*){% endif %} AS cells
    FROM {{ ref('targets' if asked else 'ratings') }} AS given
    LEFT JOIN {{ ref('user_totals', who='ratings') }} AS totals ON given.user_id = totals.user_id
    CROSS JOIN {{ ref('community_size') }} AS community
    GROUP BY given.movie_id
) AS parts
