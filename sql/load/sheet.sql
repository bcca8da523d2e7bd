-- A wide table. One row per row of it, with its label and a list of its other cells.
-- A row that repeats most column labels starts another table, so the sheet ends there.
CREATE OR REPLACE TEMP TABLE load_sheet AS
SELECT
    row_number,
    load_clean({{ label }}) AS label,
    [{{ places }}]::VARCHAR[] AS cells,
    surplus
FROM ({{ rows }}) AS filled;

SELECT min(row_number) AS next_table
FROM load_sheet
WHERE
    {{ has_long_labels }}
    AND load_clean(cells[1]) = {{ labels[0] }}
    AND 2 * len(list_intersect(cells, {{ labels }})) > {{ labels | length }};
