-- A list for somebody whose favourites are the movies in a list of ids. One row per rank.
{% from 'serve/columns.jinja' import list_columns as columns %}
{% import 'macros/parts.jinja' as parts with context %}
{{ config(name='recommended_like', required=['favourites'], optional=dict(n=10, **parts.filter_parameters)) }}
{% set profile = ref('serve/visitor_profile', of=ref('serve/top_marks', ids=parts.asked('favourites'))) %}
{% set visit = plan.using(
    model=visitor_model, bind={'profiles': profile, 'people': ref('serve/visitor')},
    depth=parts.asked('n'), filters=parts.asked_filters, anonymous=true
) %}
SELECT * FROM {{ ref('serve/titled', plan=visit, of=ref('serve/lists', plan=visit)) }};

SELECT * FROM {{ parts.computed({'favourites': parts.movies}) }} AS listed
UNION ALL
{% call parts.refusal(columns) %}
{{ parts.not_some('movie', 'arg_favourites') }}
UNION ALL
{{ parts.bad_options() }}
{% endcall %}

ORDER BY rank
