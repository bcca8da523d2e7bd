-- Give a training script the steps that it refers to, under their names.
{% for name, table in views.items() %}
CREATE TEMP VIEW {{ name | name }} AS SELECT * FROM {{ table }};
{% endfor %}
