-- Open another DuckDB file, and list its tables and views. One row per table.
ATTACH {{ path }} AS {{ alias | name }} (TYPE duckdb, READ_ONLY);  -- noqa: PRS

SELECT table_schema, table_name
FROM information_schema.tables
WHERE table_catalog = {{ alias }}
ORDER BY table_schema <> 'main', table_schema, table_name;
