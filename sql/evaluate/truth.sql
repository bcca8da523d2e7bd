-- The test ratings of the tested users, and which of them are relevant. One row per (user_id, movie_id).
SELECT user_id, movie_id, rating, coalesce(rating >= {{ relevant_from }}, TRUE) AS is_relevant
FROM {{ of }} AS test
SEMI JOIN {{ tested }} AS tested USING (user_id)
ORDER BY user_id, movie_id
