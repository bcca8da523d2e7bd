-- The training part of the default split: all of `ratings` that is not in `test_ratings`. One row per (user_id, movie_id).
SELECT user_id, movie_id, rating, rated_at
FROM {{ marked if marked is string else ref('evaluate/marked_ratings') }}
WHERE fold IS DISTINCT FROM {{ tested_fold if tested_fold is number else 1 }}
