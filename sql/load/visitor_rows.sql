-- One person's files, parsed. One row per row; `problem` is NULL unless the row is refused.
{% for entries, style in files %}
{{ ('' if loop.first else 'UNION ALL') | sql }}
SELECT
    {{ loop.index0 }} AS file,
    row_number,
    {{ loop.index0 }}::BIGINT * 1000000000 + row_number AS place,
    * EXCLUDE (row_number),
    try_cast(regexp_extract(year_cell, '\b\d{4}\b') AS INTEGER) AS year,
    load_number(rating_cell, FALSE) AS rating,
    {% if style is none %}
    NULL::TIMESTAMP AS rated_at,
    {% else %}
    load_time(date_cell, {{ style }}) AS rated_at,
    {% endif %}
    CASE
        WHEN load_clean(surplus) <> '' THEN 'surplus'
        WHEN coalesce(title_cell, id_cell, imdb_id_cell) IS NULL THEN 'no title'
        WHEN rating IS NULL AND rating_cell IS NOT NULL THEN 'not a number'
    END AS problem
FROM ({{ entries }}) AS entries
{% endfor %}
