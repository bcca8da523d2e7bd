-- A table's columns, if there is such a table. One row per column, in order.
SELECT attname::TEXT AS name, format_type(atttypid, atttypmod) AS kind
FROM pg_catalog.pg_attribute
WHERE attrelid = to_regclass({{ table }}) AND attnum > 0 AND NOT attisdropped
ORDER BY attnum
