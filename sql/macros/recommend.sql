-- One user's list from the default model. Filters apply before the cut. One row per rank.
{% from 'serve/columns.jinja' import list_columns as columns %}
{% import 'macros/parts.jinja' as parts %}
{{ config(name='recommended', required=['for_user'], optional=dict(n=10, diversity=none, novelty=none, **parts.filter_parameters)) }}
{% set spread %}coalesce({{ parts.asked('diversity') }}, {{ diversity }})::DOUBLE{% endset %}
{% set rarity %}coalesce({{ parts.asked('novelty') }}, {{ novelty }})::DOUBLE{% endset %}
{% set adjusted = plan.using(depth=parts.asked('n'), filters=parts.asked_filters, diversity=spread, novelty=rarity) %}
{% set is_plain %}(arg_n <= {{ depth }}{% for name in ['diversity', 'novelty'] + parts.filter_parameters | list %} AND arg_{{ name | sql }} IS NULL{% endfor %}){% endset %}
SELECT {{ parts.named(columns) }}
FROM main.recommendations AS plain ({{ parts.numbered(columns) }})
WHERE {{ is_plain }} AND _1 = arg_for_user::{{ user_type }} AND _2 <= arg_n
UNION ALL
SELECT *
FROM {{ ref('serve/titled', of=ref('serve/lists', plan=adjusted)) }} AS adjusted ({{ parts.numbered(columns) }})
WHERE NOT {{ is_plain }} AND _1 = arg_for_user::{{ user_type }}
UNION ALL
{{ parts.unknown_ids(columns, 'user', '[arg_for_user]', user_type) }}
UNION ALL
{{ parts.unknown_genre(columns) }}
ORDER BY 2
