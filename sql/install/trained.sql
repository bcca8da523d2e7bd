-- One row per model and stored step, and whether the ratings have changed since it was computed.
SELECT
    step_key,
    model,
    name,
    checksum <> (
{{ checksum }}
    ) AS is_stale
FROM recsys_internal.trained_tables
