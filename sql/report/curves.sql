-- Two columns of some models' latest curves against each other. One row per (model, threshold) where both are defined.
SELECT model, {{ x | name }} AS x, {{ y | name }} AS y
FROM main.evaluation_curves
WHERE list_contains({{ models }}, model) AND {{ x | name }} IS NOT NULL AND {{ y | name }} IS NOT NULL
ORDER BY model ASC, threshold DESC
