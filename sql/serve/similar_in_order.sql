-- Similar movies, most similar first. One row per (for_movie_id, rank).
SELECT * FROM {{ ref('nearest_movies') }} ORDER BY for_movie_id, rank
