-- The stored steps that were computed from other ratings. One row per model and step.
SELECT step_key, model
FROM recsys_internal.trained_tables
WHERE checksum <> (
{{ checksum }}
)
