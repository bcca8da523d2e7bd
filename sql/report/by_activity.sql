-- Users in fifths by their number of ratings; those with the same number stay together. One row per user.
SELECT
    user_id,
    format(
        if(min(n_ratings) OVER fifth = max(n_ratings) OVER fifth, '{0:,} ratings', '{0:,} to {1:,} ratings'),
        min(n_ratings) OVER fifth, max(n_ratings) OVER fifth
    ) AS label,
    place
FROM (
    SELECT user_id, n_ratings, (rank() OVER (ORDER BY n_ratings) - 1) * 5 // count(*) OVER () AS place
    FROM main.user_stats
    WHERE n_ratings > 0
) AS placed
WINDOW fifth AS (PARTITION BY place)
