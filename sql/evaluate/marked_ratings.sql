-- The ratings, with a fifth of each user's (rounded up, users with at least two) marked for testing. One row per rating.
SELECT
    *,
    count(*) OVER (PARTITION BY user_id) >= 2
    AND row_number() OVER (PARTITION BY user_id ORDER BY md5(concat(0, ':', user_id, ':', movie_id)))
    <= ceil(round(0.2 * count(*) OVER (PARTITION BY user_id), 9)) AS is_test
FROM main.ratings
WHERE rating IS NOT NULL
