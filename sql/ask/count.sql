-- One row.
SELECT count(*) AS n FROM {{ table }}
