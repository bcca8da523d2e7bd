-- The pairs to score: those asked for, or else every movie for everyone. One row per (user_id, movie_id).
{% if bound('pairs') %}
{{ config(inline=true, slice=cut_by | default('user_id')) }}
SELECT user_id, movie_id FROM {{ source('pairs') }}
{% else %}
{{ config(inline=true, cost={'movies': 1}) }}
SELECT people.user_id, catalogue.movie_id
FROM {{ ref('people') }} AS people
CROSS JOIN {{ ref('catalogue') }} AS catalogue
{% endif %}
