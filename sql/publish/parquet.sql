-- A table as a Parquet file, with its comments in the file's metadata.
COPY (SELECT * FROM {{ table }}) TO {{ path }} (  -- noqa: PRS
    FORMAT parquet, KV_METADATA { 'comment': {{ comment }}, 'column_comments': {{ column_comments }} }
)
