-- Forget stored steps, and drop the tables that no model is left to use.
{% for key, model in forgotten %}
DELETE FROM recsys_internal.trained_tables WHERE step_key = {{ key }} AND model = {{ model }};
{% endfor %}
{% for name in dropped %}
DROP TABLE IF EXISTS recsys_internal.{{ name | name }};
{% endfor %}
