-- Why the file's names might stand for something else on this connection. One row per reason.
-- DuckDB looks among temporary objects first, and looks for a macro's names in the database in USE.
SELECT concat('Your temporary table or view ', table_name, ' hides the one that recsys reads. Give it another name.')
FROM duckdb_columns()
WHERE database_name = 'temp' AND lower(table_name) IN ('ratings', 'movies', 'genres', 'movie_genres', 'users', 'recommendations')
UNION ALL
SELECT 'Two copies of this file are attached, and a macro cannot tell them apart. Detach one, or read the views.'
FROM duckdb_sequences()
WHERE schema_name = 'recsys_internal' AND database_name <> 'recsys_held' -- The original, while recsys writes a copy.
GROUP BY sequence_name
HAVING count(*) > 1 AND bool_or(database_name = current_database())
