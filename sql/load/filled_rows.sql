-- The rows of a table that hold data: not those that are blank, repeat the header or end a pasted code block.
-- `row_number` counts all rows from 1. It keeps the scan on one thread, so it is NULL unless `numbered`.
SELECT *
FROM (
    SELECT *, {{ ('row_number() OVER ()' if numbered else 'NULL::BIGINT') | sql }} AS row_number
    FROM ({{ cells }}) AS all_cells
)
WHERE
    CASE
        {% if first_name %}
        WHEN c0 = {{ first_name }} THEN {{ last_column }} IS DISTINCT FROM {{ last_name }}
        {% endif %}
        WHEN starts_with(c0, '```') THEN FALSE
        WHEN c0 > '!' AND c0 < '~' THEN TRUE
        ELSE load_clean(concat({{ all_columns }}, surplus)) <> ''
    END
