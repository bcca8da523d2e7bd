-- The threads and bytes that DuckDB may use. One row.
SELECT
    current_setting('threads') AS threads,
    coalesce(try_cast(amount AS DOUBLE) * pow(1024, list_position(['K', 'M', 'G', 'T', 'P'], unit[1])), 1e15)::HUGEINT AS bytes
FROM (
    SELECT split_part(current_setting('memory_limit'), ' ', 1) AS amount, split_part(current_setting('memory_limit'), ' ', 2) AS unit
) AS memory_limit
