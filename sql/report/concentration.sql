-- The share `y` of a run's listed movies that are among the most rated share `x` of the catalogue.
-- One row per model and hundredth of the catalogue, from (0, 0). With no model, `y` is the share of the ratings.
WITH placed AS (
    SELECT
        movie_id,
        n_ratings,
        row_number() OVER (ORDER BY n_ratings DESC, movie_id ASC) AS place,
        count(*) OVER () AS n_movies
    FROM main.movie_stats
),

weights AS (
    SELECT NULL AS model, movie_id, n_ratings AS weight FROM placed
    UNION ALL
    SELECT model, movie_id, count(*) AS weight FROM main.evaluation_lists
    WHERE run_id = {{ run }}
    GROUP BY model, movie_id
)

SELECT
    weights.model,
    (steps.hundredth * placed.n_movies // 100) / placed.n_movies AS x,
    sum(if(placed.place <= steps.hundredth * placed.n_movies // 100, weights.weight, 0)) / sum(weights.weight) AS y
FROM weights
INNER JOIN placed ON weights.movie_id = placed.movie_id
CROSS JOIN range(101) AS steps (hundredth)
GROUP BY weights.model, steps.hundredth, placed.n_movies
ORDER BY weights.model, steps.hundredth
