-- How much liking `rated_id` speaks for `movie_id`. One row per (rated_id, movie_id) that is kept.
{{ config(stored=true, gathers=true) }}
SELECT rated.movie_id AS rated_id, target.movie_id, round(kept.weight * rated.rarity, 9) AS weight
FROM (
    SELECT i, j, weight FROM {{ ref('head_weights') }}
    UNION ALL
    SELECT i, j, weight FROM {{ ref('tail_weights') }}
) AS kept
INNER JOIN {{ ref('movies') }} AS rated ON kept.i = rated.place
INNER JOIN {{ ref('movies') }} AS target ON kept.j = target.place
ORDER BY rated.movie_id, target.movie_id
