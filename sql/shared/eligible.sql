-- The rows that may be listed: the user has not seen the movie, and it passes every filter.
{{ config(name='eligible_' ~ of.name) }}
SELECT given.*
FROM {{ of }} AS given
{% if where or filters %}
SEMI JOIN {{ ref('allowed_movies') }} AS allowed ON given.movie_id = allowed.movie_id
{% endif %}
ANTI JOIN {{ ref('seen') }} AS history ON given.user_id = history.user_id AND given.movie_id = history.movie_id
