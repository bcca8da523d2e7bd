-- Put back the comments of a view that was created anew.
COMMENT ON VIEW {{ schema | name }}.{{ name | name }} IS {{ comment }};
{% for column_name, text in columns %}
COMMENT ON COLUMN {{ schema | name }}.{{ name | name }}.{{ column_name | name }} IS {{ text }};
{% endfor %}
