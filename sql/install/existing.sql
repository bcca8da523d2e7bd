-- One row per table, view and macro in the file. `digest` is NULL unless it is a view or macro of ours.
SELECT present.schema_name, lower(present.name) AS name, own.kind, own.digest
FROM (
    SELECT schema_name, table_name AS name FROM duckdb_tables() WHERE database_name = current_database()
    UNION ALL
    SELECT schema_name, view_name FROM duckdb_views() WHERE database_name = current_database()
    UNION ALL
    SELECT schema_name, name FROM recsys_internal.own_objects WHERE kind = 'MACRO'
) AS present
LEFT JOIN recsys_internal.own_objects AS own ON present.schema_name = own.schema_name AND present.name = own.name
