-- A number that changes with any of a user's ratings. One row per user with a row in `ratings`.
SELECT user_id, sum(hash(hash(movie_id, rating, rated_at))) AS checksum
FROM main.ratings
GROUP BY user_id
