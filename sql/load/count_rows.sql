-- The size of a relation. One row.
SELECT count(*) AS n FROM {{ relation }}
