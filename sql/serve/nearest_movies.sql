-- Each movie's most similar movies that pass the filters; ties by id. One row per (movie_id, rank).
SELECT
    near.movie_id AS for_movie_id,
    row_number() OVER (PARTITION BY near.movie_id ORDER BY near.closeness DESC, near.neighbour_id) AS rank,
    near.neighbour_id AS movie_id,
    named.title,
    near.similarity,
    near.overlap
FROM {{ ref('neighbourhood/candidates') }} AS near
LEFT JOIN {{ source('movies') }} AS named ON near.neighbour_id = named.movie_id
{% if where or filters %}
WHERE near.neighbour_id IN (SELECT allowed.movie_id FROM {{ ref('allowed_movies') }} AS allowed)
{% else %}
{{ config(top={'of': ref('neighbourhood/candidates'), 'per': ['movie_id'], 'by': 'closeness', 'k': depth}) }}
{% endif %}
QUALIFY rank <= {{ depth }}
