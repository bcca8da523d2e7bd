-- A matrix: one row per value of the first id, one column per value of the second.
{% if columns %}
PIVOT (SELECT {{ row }}, {{ column }} AS heading, {{ cell }} AS cell FROM {{ of }})
ON heading IN ({% for id in columns %}{{ id }}{% if not loop.last %}, {% endif %}{% endfor %}) USING any_value(cell)
ORDER BY {{ row }}
{% else %}
SELECT {{ row }} FROM {{ of }}
{% endif %}
