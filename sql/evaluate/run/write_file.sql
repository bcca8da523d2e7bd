-- Write a query's rows to a Parquet file.
COPY (
{{ query }}
) TO {{ path }} (FORMAT parquet)
