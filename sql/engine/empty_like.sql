-- Make an empty table with a query's columns.
CREATE OR REPLACE TABLE {{ table }} AS
SELECT * FROM (
{{ query }}
) AS nothing
WHERE FALSE
