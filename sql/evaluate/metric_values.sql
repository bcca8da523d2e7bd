-- Each metric over all users. One row per (model, metric).
SELECT
    model,
    metric,
    sum(weight) AS weight,
    sum(total) / sum(weight) AS mean,
    CASE WHEN metric = 'rmse' THEN sqrt(mean) ELSE mean END AS value
FROM {{ totals }}
GROUP BY model, metric
