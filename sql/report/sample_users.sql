-- A light, a typical and a heavy user: those a quarter, half and nine tenths up by number of ratings. One row per user.
SELECT user_id
FROM main.user_stats
WHERE n_ratings > 0
QUALIFY list_contains(
    [ceil(0.25 * count(*) OVER ()), ceil(0.5 * count(*) OVER ()), ceil(0.9 * count(*) OVER ())],
    row_number() OVER (ORDER BY n_ratings, user_id)
)
ORDER BY n_ratings, user_id
