-- Copy everything into a new file, so that no deleted row lingers in a free block.
ATTACH {{ path }} AS recsys_rewritten (TYPE duckdb, STORAGE_VERSION 'v1.4.0');
COPY FROM DATABASE recsys_file TO recsys_rewritten;
CHECKPOINT recsys_rewritten;
DETACH recsys_rewritten;
