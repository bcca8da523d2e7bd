-- Put a computed step into the file.
CREATE TABLE IF NOT EXISTS recsys_internal.{{ name | name }} AS SELECT * FROM {{ table }};
INSERT INTO recsys_internal.trained_tables
SELECT {{ key }}, {{ model }}, {{ name }}, make_timestamp(epoch_us(now())) AS built_at, checksum
FROM (
    SELECT checksum, 1 AS choice FROM recsys_internal.trained_tables WHERE step_key = {{ key }}
    UNION ALL
    SELECT checksum, 2 AS choice FROM (
{{ checksum }}
    ) AS latest
) AS known
ORDER BY choice
LIMIT 1;
