-- The test part of the default split. One row per (user_id, movie_id).
SELECT user_id, movie_id, rating, rated_at FROM {{ ref('evaluate/marked_ratings') }} WHERE is_test
