-- Spark's lists that hold for this file, under the name that the model has here. One row per (user_id, rank).
SELECT * REPLACE (rank::BIGINT AS rank, if(source = {{ built }}, {{ name }}, source) AS source)
FROM (
{{ lists }}
) AS built
WHERE user_id IN (
    SELECT known.user_id FROM {{ compared }} AS known
    WHERE known.state = 'same'
)
