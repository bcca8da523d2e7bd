-- The cells that matter in a table with one rating per row. One row per rating, still as text.
SELECT
    row_number,
    {{ user }} AS user_cell,
    {{ movie }} AS movie_cell,
    {{ rating }} AS rating_cell,
    {{ date }} AS date_cell,
    {{ rating_name }} AS rating_column,
    surplus
FROM ({{ rows }}) AS filled
{% if ignored %}
WHERE NOT list_contains({{ ignored }}, lower(load_clean({{ user }})))
{% endif %}
