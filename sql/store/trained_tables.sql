-- One row per stored step that the file holds.
SELECT DISTINCT step_key, name
FROM recsys_internal.trained_tables
