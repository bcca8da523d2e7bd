-- One person's file, by the meaning of its columns. One row per row; a column that it lacks is NULL.
SELECT
    row_number,
    surplus,
    {% for role, cell in roles.items() %}
    nullif(load_clean({{ cell }}), '') AS {{ (role ~ '_cell') | name }}{{ ('' if loop.last else ',') | sql }}
    {% endfor %}
FROM ({{ rows }}) AS filled
