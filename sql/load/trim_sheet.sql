-- Take the ignored rows and any further tables out of a wide table, and name the first summary row that is left.
DELETE FROM load_sheet
WHERE row_number >= {{ next_table }} OR list_contains({{ ignored }}::VARCHAR[], lower(label));

SELECT
    arg_min(label, row_number) FILTER (regexp_full_match(label, {{ summary }}, 'i')) AS summary_label
FROM load_sheet;
