-- The most rated genres. One row per genre.
SELECT genre_id, genre, n_ratings
FROM main.genre_stats
WHERE n_ratings > 0
ORDER BY n_ratings DESC, genre ASC
LIMIT {{ most }}
