-- The ends of the staged ratings: the three lowest and highest values, and how often the lowest occurs. One row.
WITH counts AS (
    SELECT rating, count(*) AS n FROM load_staged WHERE rating IS NOT NULL GROUP BY rating
)

SELECT
    coalesce(min(rating, 3), []) AS lowest,
    coalesce(max(rating, 3), []) AS highest,
    coalesce(sum(n), 0) AS n_rated,
    arg_min(n, rating) AS n_lowest,
    count(*) AS n_values
FROM counts
