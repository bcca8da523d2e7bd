-- The ratings that a step has to work through live: all of them, or none once the file holds its rows.
SELECT * FROM main.ratings
WHERE NOT EXISTS (
    SELECT 1 FROM recsys_internal.trained_tables
    WHERE list_contains([{{ of.key }}], step_key)
)
