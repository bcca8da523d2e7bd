-- Drop tables, views or macros.
{% for name in names %}
DROP {{ kind }} IF EXISTS {{ name }};
{% endfor %}
