-- The columns of our public tables and views that have no comment yet. One row per column.
SELECT table_name, column_name
FROM duckdb_columns()
WHERE
    database_name = current_database() AND schema_name = 'main' AND comment IS NULL
    AND list_contains({{ names }}, table_name)
