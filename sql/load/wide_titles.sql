-- The titles in the movie labels of a wide table, such as '1: Toy Story (1995)'. One row per label.
SELECT
    if({{ labels_have_ids }}, load_label_id(label), label) AS c0,
    if({{ labels_have_ids }}, regexp_replace(label, '^\d+:\p{Zs}', ''), label) AS c1,
    '' AS surplus,
    0 AS row_number
{% if users_in_rows %}
FROM (SELECT unnest({{ labels }}) AS label)
{% else %}
FROM load_sheet
{% endif %}
