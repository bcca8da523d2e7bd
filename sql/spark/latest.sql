-- The rating that counts: a rating beats a blank, and a later one an earlier one. One row per (user_id, movie_id).
-- `is_tied` says that different ratings tie for the latest.
SELECT user_id, movie_id, max(rating) AS rating, max(rated_at) AS rated_at, min(rating) < max(rating) AS is_tied
FROM (
    SELECT *
    FROM (
        SELECT
            try_cast(user_id AS {{ user_type | sql }}) AS user_id,
            try_cast(movie_id AS {{ movie_type | sql }}) AS movie_id,
            rating,
            rated_at
        FROM cells
    ) AS typed
    QUALIFY rank() OVER (PARTITION BY user_id, movie_id ORDER BY rating IS NULL ASC, rated_at DESC NULLS LAST) = 1
) AS latest
GROUP BY user_id, movie_id
