-- The latest run of `recsys evaluate`, unless ratings have changed since. One row per model.
SELECT *
FROM main.evaluations
WHERE run_id = (SELECT max(run_id) FROM main.evaluations) AND NOT is_stale
