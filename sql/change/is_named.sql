-- Whether any table of ours names a user, who may be gone from the ratings but not from an evaluation. One row.
SELECT
    FALSE
    {% for schema, table in tables %}
    OR EXISTS (SELECT 1 FROM {{ schema | name }}.{{ table | name }} WHERE user_id::VARCHAR = {{ user }})
    {% endfor %}
    AS is_named
