-- One user's list from the default model. Filters apply before the cut. One row per rank.
{% from 'serve/columns.jinja' import list_columns as columns %}
{% import 'macros/parts.jinja' as parts with context %}
{{ config(name='recommended', required=['for_user'], optional=dict(n=10, diversity=none, novelty=none, **parts.filter_parameters)) }}
{% set spread %}coalesce({{ parts.asked('diversity') }}, {{ diversity }}){% endset %}
{% set rarity %}coalesce({{ parts.asked('novelty') }}, {{ novelty }}){% endset %}
{% set adjusted = plan.using(depth=parts.asked('n'), filters=parts.asked_filters, diversity=spread, novelty=rarity) %}
{% set options = ['diversity', 'novelty'] + parts.filter_parameters | list %}
{% set is_plain %}({{ parts.length('arg_n') }} <= {{ depth }}{% for name in options %} AND arg_{{ name | sql }} IS NULL{% endfor %}){% endset %}
SELECT * FROM {{ ref('serve/titled', of=ref('serve/lists', plan=adjusted)) }};

{% call parts.rows_of('main.recommendations', columns) %}
{{ is_plain }} AND recsys_1 = {{ parts.user('arg_for_user') }} AND recsys_2 <= {{ parts.length('arg_n') }}
{% endcall %}

UNION ALL
{% call parts.rows_of(parts.computed({'diversity': parts.number, 'novelty': parts.number}), columns) %}
NOT {{ is_plain }} AND recsys_1 = {{ parts.user('arg_for_user') }}
{% endcall %}

UNION ALL
{% call parts.refusal(columns) %}
{{ parts.not_one('user', 'arg_for_user') }}
UNION ALL
{{ parts.bad_options() }}
UNION ALL
SELECT 'diversity and novelty must be from 0 to 1.'
WHERE arg_diversity::DOUBLE NOT BETWEEN 0 AND 1 OR arg_novelty::DOUBLE NOT BETWEEN 0 AND 1
{% endcall %}

ORDER BY rank
