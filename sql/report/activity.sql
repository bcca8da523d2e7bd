-- How many users have 1, 2 to 3, 4 to 7, ... ratings. One row per such band that has users.
SELECT (2 ** floor(log2(n_ratings)))::BIGINT AS fewest, count(*) AS n
FROM main.user_stats
WHERE n_ratings > 0
GROUP BY fewest
ORDER BY fewest
