-- Sums over the ratings that two users (or two movies) have in common: x is one side's value, y the other's.
-- One row per pair with anything in common. DuckDB computes only the sums that the measure reads.
{% from 'similarity/axis.jinja' import lower_half, subject, through, weighted with context %}
{% set w = ('x.weight * ' if weighted else '') | sql %}
{% set capped = max_raters and axis == 'user' %}
{{ config(cost={'pairs': max_raters if capped else 1000000000}) }}
{% set one_sum = measure == 'jaccard' or (measure in ('cosine', 'tanimoto') and norms == 'all') %}
{{ config(array={'by': subject, 'sums': 2 if one_sum else 6}) }}
{% if not (one_sum or weighted or capped) %}{{ config(packed={'if': 'similarity/packing', 'then': 'similarity/packed_pair_stats'}) }}{% endif %}

SELECT
    x.{{ subject }},
    y.{{ subject }} AS neighbour_id,
    count(*) AS overlap,
    {% if weighted %}sum(x.weight){% else %}count(*){% endif %} AS n,
    sum({{ w }}x.value) AS sum_x,
    sum({{ w }}y.value) AS sum_y,
    {% if compare == 'seen' and not weighted %}count(*){% else %}sum({{ w }}x.value * y.value){% endif %} AS sum_xy,
    sum({{ w }}x.value * x.value) AS sum_xx,
    sum({{ w }}y.value * y.value) AS sum_yy,
    sum({{ w }}(x.value - y.value) * (x.value - y.value)) AS sum_dd
FROM {{ ref('capped_vectors') if capped else ref('vectors', who='ratings') }} AS y
INNER JOIN {{ ref('subjects') }} AS x ON y.{{ through }} = x.{{ through }}{{ lower_half }}
{# y is read in order, so this keeps the sums that are updated together close in memory. #}
GROUP BY y.{{ subject }}, x.{{ subject }}
