{#- A step and all that it needs, as one query. The last of `steps` is that step.

    inline  DuckDB computes a CTE that is read twice only once, but no filter gets into such a CTE. So the steps that
            do one user's work are inlined, unless `only` has cut them down already.
    swap    Steps that give the same rows as others, from the same needs.
    cuts    Sorting is slow. Where only the k highest of each group are read, rows below the k-th are dropped first.

    The CTEs stay in one flat list: DuckDB 1.4 takes exponential time and memory over nested ones. -#}
{% macro rows(step) %}
{% if step.key in tables %}
SELECT * FROM {{ tables[step.key] }}{% for column in step.slices if column in only %} WHERE {{ only[column] }}{% endfor %}
{%- elif step.config.slice is defined and step.config.slice in only %}
SELECT * FROM (
{{ step.sql | sql }}
) AS everything
WHERE {{ only[step.config.slice] }}
{%- else %}
{{ swap.get(step, step).sql | sql }}
{%- endif %}
{% endmacro %}
{% for step in steps[:-1] %}
{% if loop.first %}WITH {% endif %}
{% if step in cuts %}
{% set top = cuts[step] %}
{{ step }}_uncut AS MATERIALIZED (
{{ rows(step) }}
),

{{ step }} AS (
SELECT uncut.*
FROM {{ step }}_uncut AS uncut
INNER JOIN (
    SELECT {{ top.per | join(', ') | sql }}, max({{ top.by | sql }}, {{ top.k }})[-1] AS lowest FROM {{ step }}_uncut GROUP BY ALL
) AS cut USING ({{ top.per | join(', ') | sql }})
WHERE uncut.{{ top.by | sql }} - cut.lowest >= 0
{% else %}
{{ step }} AS {{ ('NOT MATERIALIZED ' if step.key in inline else '') | sql }}(
{{ rows(step) }}
{% endif %}
){{ ('' if loop.last else ',') | sql }}

{% endfor %}
{{ rows(steps[-1]) }}
