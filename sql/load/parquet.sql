-- The rows of one Parquet file.
SELECT * FROM read_parquet({{ path }}, hive_partitioning = FALSE)
