-- How often each rating is given. One row per rating, or per twentieth of the range if there are more than 21.
WITH spread AS (
    SELECT min(rating) AS low, (max(rating) - min(rating)) / 20 AS width, count(DISTINCT rating) > 21 AS is_fine
    FROM main.ratings
)

SELECT
    if(spread.is_fine, spread.low + (least(floor((given.rating - spread.low) / spread.width), 19) + 0.5) * spread.width, given.rating) AS bar,
    count(*) AS n
FROM main.ratings AS given
CROSS JOIN spread
WHERE given.rating IS NOT NULL
GROUP BY bar
ORDER BY bar
