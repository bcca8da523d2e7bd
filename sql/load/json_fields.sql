-- The field names of JSON records, in the order in which records hold them. One row per name.
SELECT field
FROM (
    SELECT unnest(fields) AS field, generate_subscripts(fields, 1) AS place
    FROM (SELECT DISTINCT json_keys(record) AS fields FROM ({{ records }}) AS records)
)
GROUP BY field
ORDER BY min(place), field
LIMIT {{ most }}
