-- A typed table as text, with NULL as a blank. One row per row.
SELECT
    {% for column in columns %}
    coalesce({{ column | name }}::VARCHAR, '') AS {{ ('c' ~ loop.index0) | name }},
    {% endfor %}
    '' AS surplus
FROM {{ relation }}
