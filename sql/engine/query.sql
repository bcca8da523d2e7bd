{#- A step and all that it needs, as one query. The last of `steps` is that step.

    inline  DuckDB computes a CTE that is read twice only once, but no filter gets into such a CTE. So the steps that
            do one user's work are inlined, unless `only` has cut them down already.
    nested  DuckDB 2.0 drops NOT MATERIALIZED from a view in 1.4's storage. There each reader gets its own copy.
    swap    Steps that give the same rows as others, from the same needs.
    cuts    Sorting is slow. Where only the k highest of each group are read, rows below the k-th are dropped first. -#}
{% macro own_rows(step) %}
{% if step.config.slice is defined and step.config.slice in only %}
SELECT * FROM (
{{ step.sql | sql }}
) AS everything
WHERE {{ only[step.config.slice] }}
{%- else %}
{{ swap.get(step, step).sql | sql }}
{%- endif %}
{% endmacro %}
{% macro ctes(some) %}
{% for step in some %}
{{ ('WITH ' if loop.first else '') | sql }}{{ step }} AS {{ ('NOT MATERIALIZED ' if step in inline else '') | sql }}(
{{ body(step, step.needs | select('in', nested) | list) }}
){{ ('' if loop.last else ',') | sql }}

{% endfor %}
{% endmacro %}
{% macro body(step, before) %}
{% if step.key in tables %}
SELECT * FROM {{ tables[step.key] }}{% for column in step.slices if column in only %} WHERE {{ only[column] }}{% endfor %}
{%- elif step in cuts %}
{% set top = cuts[step] %}
WITH uncut AS MATERIALIZED (
{{ own_rows(step) }}
)

SELECT uncut.*
FROM uncut
INNER JOIN (
    SELECT {{ top.per | join(', ') | sql }}, max({{ top.by | sql }}, {{ top.k }})[-1] AS lowest FROM uncut GROUP BY ALL
) AS cut USING ({{ top.per | join(', ') | sql }})
WHERE uncut.{{ top.by | sql }} - cut.lowest >= 0
{%- else %}
{{ ctes(before) }}{{ own_rows(step) }}
{%- endif %}
{% endmacro %}
{{ body(steps[-1], steps[:-1] | reject('in', nested) | list + steps[-1].needs | select('in', nested) | list) }}
