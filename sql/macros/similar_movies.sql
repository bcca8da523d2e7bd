-- The movies most often rated together with one movie (the `item_knn` model's similarity). One row per rank.
{% import 'macros/parts.jinja' as parts %}
{% set columns = ['for_movie_id', 'rank', 'movie_id', 'title', 'similarity', 'overlap'] %}
{{ config(name='most_similar', required=['for_movie'], optional=dict(n=10, **parts.filter_parameters)) }}
{% set search = plan.using(model=similar_model, depth=parts.asked('n'), filters=parts.asked_filters) %}
SELECT {{ parts.named(columns) }}
FROM {{ ref('serve/nearest_movies', plan=search) }} AS near ({{ parts.numbered(columns) }})
WHERE _1 = arg_for_movie::{{ movie_type }}
UNION ALL
{{ parts.unknown_ids(columns, 'movie', '[arg_for_movie]', movie_type) }}
UNION ALL
{{ parts.unknown_genre(columns) }}
ORDER BY 2
