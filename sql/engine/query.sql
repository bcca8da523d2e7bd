{#- A step and all that it needs, as one query.

    DuckDB computes a CTE that is read twice only once, but no filter gets into such a CTE. So steps that do
    one user's work are inlined, unless `only` has cut them down already. -#}
{% macro body(step) %}
{% if step.key in tables %}
SELECT * FROM {{ tables[step.key] }}
{%- elif step.config.slice is defined and step.config.slice in only %}
SELECT * FROM (
{{ step.sql | sql }}
) AS everything
WHERE {{ only[step.config.slice] }}
{%- elif step.key in swap %}
SELECT * FROM (
{{ swap[step.key].sql | sql }}
) AS swapped
{%- else %}
{{ step.sql | sql }}
{%- endif %}
{% endmacro %}
{% for step in steps %}
{% set inline = step.key in tables or step.config.inline is defined or (step.slices and not only) %}
{{ ('WITH ' if loop.first else '') | sql }}{{ step }} AS {{ ('NOT MATERIALIZED ' if inline else '') | sql }}(
{{ body(step) }}
){{ ('' if loop.last else ',') | sql }}

{% endfor %}
{{ body(last) }}
