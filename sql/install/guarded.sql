{#- A live view behind a first branch that stops a scan of too many ids. A filter on the id removes that branch. -#}
{% set stop %}error({{ message }}){% endset %}
SELECT {% if always %}{{ stop }}{% else %}NULL{% endif %} AS {{ columns[0] | sql }}{% for column in columns[1:] %}, {{ stop }} AS {{ column | sql }}{% endfor %}

FROM (
    SELECT count(*) AS n_live FROM (
{{ live }}
    ) AS live
) AS counted
WHERE CASE WHEN n_live > {{ most }} THEN {{ stop }} END
UNION ALL
SELECT * FROM (
{{ query }}
) AS served
{% if 'rank' in columns %}
ORDER BY {{ columns[0] | sql }}, rank
{% endif %}
