-- A part of a split, in the order that lets a filter on user_id skip most of it. One row per (user_id, movie_id).
SELECT user_id, movie_id, rating, rated_at
FROM {{ of }}
ORDER BY user_id, movie_id
