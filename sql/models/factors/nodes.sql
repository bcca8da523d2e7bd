-- Whatever gets a vector in training, numbered so that joins are on small integers. One row per node.
SELECT (row_number() OVER (ORDER BY kind, id))::INTEGER AS node, kind, id, n_ratings
FROM (
    SELECT 'user' AS kind, user_id::VARCHAR AS id, n_ratings FROM {{ ref('user_totals', who='ratings') }}
    UNION ALL
    SELECT 'movie' AS kind, movie_id::VARCHAR AS id, n_ratings FROM {{ ref('movie_totals') }}
    {% if genre_weight is defined %}
    UNION ALL
    SELECT DISTINCT 'genre' AS kind, genre_id::VARCHAR AS id, 0 AS n_ratings FROM {{ ref('movie_genres') }}
    {% endif %}
) AS everything
