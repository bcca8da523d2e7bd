-- What the people being served have seen, rated or not. One row per (user_id, movie_id).
{{ config(inline=true, slice='user_id') }}
SELECT user_id, movie_id, rating, rated_at
FROM {{ source('profiles') }}
{% if bound('people') %}
WHERE user_id IN (SELECT chosen.user_id FROM {{ source('people') }} AS chosen)
{% endif %}
