-- A public table or view as the catalog describes it. One row per column, in order.
SELECT fields.column_name, fields.data_type, fields.comment, relations.comment AS table_comment
FROM duckdb_columns() AS fields
INNER JOIN (
    SELECT table_oid, comment FROM duckdb_tables()
    UNION ALL
    SELECT view_oid, comment FROM duckdb_views()
) AS relations ON fields.table_oid = relations.table_oid
WHERE fields.database_name = current_database() AND fields.schema_name = 'main' AND fields.table_name = {{ table }}
ORDER BY fields.column_index
