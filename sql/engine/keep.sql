-- Store a query's rows as a table.
CREATE OR REPLACE TABLE {{ table }} AS
{{ query }}
