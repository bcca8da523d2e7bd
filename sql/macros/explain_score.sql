-- What the default model's score of one movie for one user is made of. One row per part, and they add up to the score.
{% import 'macros/parts.jinja' as parts with context %}
{% set columns = ['user_id', 'movie_id', 'kind', 'via', 'via_title', 'rating', 'contribution', 'score', 'source'] %}
{{ config(name='score_parts', required=['for_user', 'for_movie'], optional={}) }}
{% call parts.rows_of('recsys_internal.explanations', columns) %}
recsys_1 = {{ parts.user('arg_for_user') }} AND recsys_2 = {{ parts.movie('arg_for_movie') }}
{% endcall %}

UNION ALL
{% call parts.refusal(columns) %}
{{ parts.not_one('user', 'arg_for_user') }}
UNION ALL
{{ parts.not_one('movie', 'arg_for_movie') }}
{% endcall %}

ORDER BY contribution DESC, via ASC
