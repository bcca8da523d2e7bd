-- Attach a file. A new one gets storage that DuckDB 1.4 can open.
ATTACH {{ path }} AS {{ alias }} (TYPE duckdb, READ_ONLY {{ read_only }}, STORAGE_VERSION 'v1.4.0')
