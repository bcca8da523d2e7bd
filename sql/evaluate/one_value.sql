-- One model's value of one metric, or NULL. One row.
SELECT round(max(value), 9) AS value
FROM {{ ref('metric_values') }}
WHERE model = {{ label }} AND metric = {{ metric }}
