-- The steps that the file stores. One row per model and step.
SELECT step_key, model, name FROM recsys_internal.trained_tables
