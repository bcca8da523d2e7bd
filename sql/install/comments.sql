-- Describe the tables and columns in the catalog, and note which release wrote the views.
{% for table, comment in tables.items() %}
COMMENT ON TABLE main.{{ table | name }} IS {{ comment }};
{% endfor %}
{% for table, column, comment in columns %}
COMMENT ON COLUMN main.{{ table | name }}.{{ column | name }} IS {{ comment }};
{% endfor %}
UPDATE recsys_internal.settings SET views_release = {{ release }};
