-- Attach a file that is thrown away unless it is finished, and so needs no log of its changes. DuckDB 1.5 and later.
ATTACH {{ path }} AS {{ alias }} (TYPE duckdb, STORAGE_VERSION 'v1.4.0', RECOVERY_MODE 'no_wal_writes')
