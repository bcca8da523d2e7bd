-- One list from the default model for the users in a list of ids, of movies that none has seen. One row per rank.
{% from 'serve/columns.jinja' import list_columns as columns %}
{% import 'macros/parts.jinja' as parts with context %}
{{ config(name='recommended_together', required=['members'], optional=dict(n=10, **parts.filter_parameters)) }}
{% set party = plan.using(
    bind={'people': ref('serve/named_people', ids=parts.asked('members'))},
    depth=parts.asked('n'), filters=parts.asked_filters
) %}
SELECT * FROM {{ ref('serve/titled', of=ref('serve/together', plan=party)) }};

SELECT * FROM {{ parts.computed({'members': parts.users}) }} AS listed
UNION ALL
{% call parts.refusal(columns) %}
{{ parts.not_some('user', 'arg_members') }}
UNION ALL
{{ parts.bad_options() }}
{% endcall %}

ORDER BY rank
