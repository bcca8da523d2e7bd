-- Drop one view or macro of ours.
{% if kind == 'MACRO' %}
DROP MACRO TABLE IF EXISTS {{ schema | name }}.{{ name | name }};
DROP MACRO TABLE IF EXISTS recsys_internal.{{ (name ~ '_' ~ token) | name }};
{% else %}
DROP VIEW IF EXISTS {{ schema | name }}.{{ name | name }};
{% endif %}
DELETE FROM recsys_internal.own_objects WHERE schema_name = {{ schema }} AND name = {{ name }};
