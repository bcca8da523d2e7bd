{#- Stands in for a view that is too much work to run live, until `recsys build` has stored its rows. -#}
SELECT {% for column, type in columns.items() %}error({{ message }})::{{ type | sql }} AS {{ column | sql }}{% if not loop.last %}, {% endif %}{% endfor %}

WHERE error({{ message }})
