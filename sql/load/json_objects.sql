-- The records of a JSON array or of JSON Lines. One row per record.
SELECT json AS record
FROM read_json_objects({{ path }}, format = 'auto', compression = 'uncompressed', hive_partitioning = FALSE)
