-- What the default model's score of one movie for one user is made of. One row per part; they add up to the score.
{% import 'macros/parts.jinja' as parts %}
{% set columns = ['user_id', 'movie_id', 'kind', 'via', 'via_title', 'rating', 'contribution', 'score', 'source'] %}
{{ config(name='score_parts', required=['for_user', 'for_movie'], optional={}) }}
SELECT {{ parts.named(columns) }}
FROM recsys_internal.explanations AS part ({{ parts.numbered(columns) }})
WHERE _1 = arg_for_user::{{ user_type }} AND _2 = arg_for_movie::{{ movie_type }}
UNION ALL
{{ parts.unknown_ids(columns, 'user', '[arg_for_user]', user_type) }}
UNION ALL
{{ parts.unknown_ids(columns, 'movie', '[arg_for_movie]', movie_type) }}
ORDER BY 7 DESC, 4
