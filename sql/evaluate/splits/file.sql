-- The ratings of a given file are tested, and their pairs leave the training part. One row per (user_id, movie_id).
{{ config(name='file_split') }}
WITH given AS (
    SELECT user_id, movie_id, rating, rated_at
    FROM {{ split.given }}
    WHERE rating IS NOT NULL
)

SELECT user_id, movie_id, rating, rated_at, 1 AS fold FROM given
UNION ALL
SELECT loaded.user_id, loaded.movie_id, loaded.rating, loaded.rated_at, NULL AS fold
FROM {{ of }} AS loaded
ANTI JOIN given ON loaded.user_id = given.user_id AND loaded.movie_id = given.movie_id
