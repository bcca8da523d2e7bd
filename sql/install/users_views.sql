-- The views that the user added, oldest first, each with the statement that creates it anew and its comments.
SELECT
    schema_name,
    view_name,
    regexp_replace(sql, '^CREATE ', 'CREATE OR REPLACE ') AS statement,
    comment,
    (
        SELECT list([described.column_name, described.comment])
        FROM duckdb_columns() AS described
        WHERE described.table_oid = theirs.view_oid AND described.comment IS NOT NULL
    ) AS column_comments
FROM duckdb_views() AS theirs
WHERE
    database_name = current_database() AND NOT internal
    AND (schema_name, view_name) NOT IN (SELECT (own.schema_name, own.name) FROM recsys_internal.own_objects AS own)
ORDER BY view_oid
