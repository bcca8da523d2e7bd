-- One list from the default model for the users in a list of ids, of movies that none has seen. One row per rank.
{% from 'serve/columns.jinja' import list_columns as columns %}
{% import 'macros/parts.jinja' as parts %}
{{ config(name='recommended_together', required=['members'], optional=dict(n=10, **parts.filter_parameters)) }}
{% set party = plan.using(
    bind={'people': ref('serve/named_people', ids=parts.asked('members'))},
    depth=parts.asked('n'), filters=parts.asked_filters
) %}
SELECT * FROM {{ ref('serve/titled', of=ref('serve/together', plan=party)) }}
UNION ALL
{{ parts.unknown_ids(columns, 'user', 'arg_members', user_type) }}
UNION ALL
{{ parts.unknown_genre(columns) }}
ORDER BY 2
