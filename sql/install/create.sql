-- Create one view or macro, and note that it is ours.
{{ sql }};
COMMENT ON {{ kind | sql }}{% if kind == 'MACRO' %} TABLE{% endif %} {{ schema | name }}.{{ name | name }} IS {{ comment }};
DELETE FROM recsys_internal.own_objects WHERE schema_name = {{ schema }} AND name = {{ name }};
INSERT INTO recsys_internal.own_objects VALUES ({{ schema }}, {{ name }}, {{ kind }}, {{ digest }});
