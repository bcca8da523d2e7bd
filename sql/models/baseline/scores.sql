-- The baseline estimate. One row per (user_id, movie_id).
{% from 'shared/scale.jinja' import clipped with context %}
{{ config(has=['predicted_rating'], reason='highly rated') }}
SELECT user_id, movie_id, {{ clipped('baseline') }} AS score, baseline AS predicted_rating
FROM {{ ref('estimates', of=ref('targets'), who='profiles') }}
