-- One row per model and stored step.
SELECT step_key, model, name FROM recsys_internal.trained_tables
