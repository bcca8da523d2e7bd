-- The latest run of `recsys evaluate`, unless ratings have changed since. One row per model, best lists first.
SELECT *
FROM main.evaluations
WHERE run_id = (SELECT max(runs.run_id) FROM main.evaluations AS runs) AND NOT is_stale
ORDER BY ndcg DESC NULLS LAST, rmse, model
