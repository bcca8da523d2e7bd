-- The staged rows, for a caller that keeps them outside the file. One row per (user_id, movie_id).
SELECT user_id, movie_id, if({{ has_ratings }}, rating, NULL) AS rating, rated_at
FROM load_ratings
ORDER BY user_id, movie_id
