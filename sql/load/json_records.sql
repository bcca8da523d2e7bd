-- JSON records with a text column per field, so that ids and dates keep their spelling. One row per record.
SELECT
    {% for pointer in pointers %}
    cells[{{ loop.index }}] AS {{ ('c' ~ loop.index0) | name }}{{ ('' if loop.last else ',') | sql }}
    {% endfor %}
FROM (SELECT json_extract_string(record, {{ pointers }}) AS cells FROM ({{ records }}) AS records)
