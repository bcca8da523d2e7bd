-- Take the ignored rows and any further tables out of a wide table, and give the labels of the rest.
DELETE FROM load_sheet
WHERE row_number >= {{ next_table }} OR list_contains({{ ignored }}::VARCHAR[], lower(label));

SELECT
    arg_min(label, row_number) FILTER (regexp_full_match(label, {{ summary }}, 'i')) AS summary_label,
    count(*) > count(DISTINCT label) AS labels_repeat,
    bool_and(regexp_matches(label, '^\d+: ')) AS labels_have_ids
FROM load_sheet;
