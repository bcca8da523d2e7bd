-- What one file says of movies or users. One row per id; of repeated rows, the later value counts.
-- `load_key` is the id as text, and `load_rank` orders the files.
SELECT
    load_id({{ id }}, {{ points }}) AS load_key,
    {{ rank }} AS load_rank,
    {% if genres %}
    list(DISTINCT {{ genres }}) AS load_genre_cells,
    {% endif %}
    {% for name, column, type in kept %}
    arg_max(nullif(load_clean({{ column }}), ''), row_number)::{{ type | sql }} AS {{ name | name }},
    {% endfor %}
    {{ listed }} AS load_listed
FROM ({{ rows }}) AS filled
GROUP BY load_key
