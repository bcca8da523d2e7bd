-- A delimited file as text. One row per line that is not empty; a cell that the line lacks is NULL.
-- `surplus` is whatever stands past the table's last column.
SELECT
    {% for position in range(width) %}
    {{ ('c' ~ position) | name }},
    {% endfor %}
    concat(''{% for position in range(width, widest) %}, {{ ('c' ~ position) | name }}{% endfor %}) AS surplus
FROM read_csv(
    {{ path }},
    columns = {{ columns }},
    delim = {{ separator }},
    quote = {{ quote }},
    escape = {{ escape }},
    skip = {{ skip }},
    parallel = {{ parallel }},
    header = FALSE,
    auto_detect = FALSE,
    null_padding = TRUE,
    nullstr = chr(1),
    compression = 'none',
    hive_partitioning = FALSE
)
