-- Remove a user from every table of ours.
{% for schema, table in tables %}
DELETE FROM {{ schema | name }}.{{ table | name }} WHERE user_id::VARCHAR = {{ user }};
{% endfor %}
