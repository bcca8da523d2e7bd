-- A number that changes with any rating. One row.
SELECT coalesce(sum(hash(hash(user_id, movie_id, rating, rated_at))), 0) AS checksum
FROM main.ratings
