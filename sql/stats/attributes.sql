-- The columns of `users` and `movies`, with the table that `groups` reads them from. One row per column.
SELECT CASE WHEN column_name = 'movie_id' THEN 'given' ELSE 'movie' END AS source, column_name FROM (DESCRIBE movies)  -- noqa: CP02, AL01
UNION ALL
SELECT CASE WHEN column_name = 'user_id' THEN 'given' ELSE 'person' END AS source, column_name FROM (DESCRIBE users)  -- noqa: CP02, AL01
