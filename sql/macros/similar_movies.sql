-- The movies most often rated together with one movie (the `item_knn` model's similarity). One row per rank.
{% import 'macros/parts.jinja' as parts with context %}
{% set columns = ['for_movie_id', 'rank', 'movie_id', 'title', 'similarity', 'overlap'] %}
{{ config(name='most_similar', required=['for_movie'], optional=dict(n=10, **parts.filter_parameters)) }}
{% set search = plan.using(model=similar_model, depth=parts.asked('n'), filters=parts.asked_filters) %}
SELECT * FROM {{ ref('serve/nearest_movies', plan=search) }};

{% call parts.rows_of(parts.computed(), columns) %}
recsys_1 = {{ parts.movie('arg_for_movie') }}
{% endcall %}

UNION ALL
{% call parts.refusal(columns) %}
{{ parts.not_one('movie', 'arg_for_movie') }}
UNION ALL
{{ parts.bad_options() }}
{% endcall %}

ORDER BY rank
