-- A table with a 0/1 column per genre, plus those flags as one cell. One row per row.
SELECT
    *,
    concat_ws(
        '|',
        {% for name, column in flags %}
        if(lower(load_clean({{ column }})) IN ('1', 'true'), {{ name }}, NULL),
        {% endfor %}
        NULL
    ) AS genre_cell
FROM ({{ rows }}) AS filled
