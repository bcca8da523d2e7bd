-- A later publish: remove the rows that are gone, follow the file's columns, then add and update rows.
-- A row whose key stays is never deleted, so readers' foreign keys and their own columns keep what they hold.
{% macro listed(names, of='') %}
{% for column in names %}{{ of | sql }}{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}
{% endmacro %}
{% macro same_key(as_text=[]) %}
{% for column in key %}{% set cast = '::TEXT' if column in as_text else '' %}
published.{{ column | name }}{{ cast | sql }} = fresh.{{ column | name }}{{ cast | sql }} AND
{% endfor %}
{{ key | length > 0 }}
{% endmacro %}
{% set others = columns | reject('in', key) | list %}
ANALYZE {{ staged }};
DELETE FROM {{ target }} AS published
WHERE NOT EXISTS (SELECT FROM {{ staged }} AS fresh WHERE {{ same_key(as_text=retyped) }});

{% for column in dropped %}
ALTER TABLE {{ target }} DROP COLUMN {{ column | name }};
{% endfor %}
{% for column in added %}
ALTER TABLE {{ target }} ADD COLUMN {{ column | name }} {{ columns[column] | sql }};
{% endfor %}
{% for column in retyped %}
ALTER TABLE {{ target }} ALTER COLUMN {{ column | name }} TYPE {{ columns[column] | sql }}
USING {% if column in key %}{{ column | name }}{% else %}NULL{% endif %}::{{ columns[column] | sql }};
{% endfor %}

{% if key and others %}
UPDATE {{ target }} AS published
SET {% for column in others %}{{ column | name }} = fresh.{{ column | name }}{% if not loop.last %}, {% endif %}{% endfor %}

FROM {{ staged }} AS fresh
WHERE {{ same_key() }} AND row({{ listed(others, 'published.') }}) IS DISTINCT FROM row({{ listed(others, 'fresh.') }});
{% endif %}
INSERT INTO {{ target }} ({{ listed(columns) }})
SELECT * FROM {{ staged }} AS fresh
WHERE NOT EXISTS (SELECT FROM {{ target }} AS published WHERE {{ same_key() }});
