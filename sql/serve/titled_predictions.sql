-- Predictions with the movies' titles, in order. One row per (user_id, movie_id).
SELECT
    {% if anonymous is defined %}NULL::{{ user_type }} AS user_id{% else %}given.user_id{% endif %},
    given.movie_id,
    given.predicted_rating,
    given.support,
    given.source,
    named.title
FROM {{ of }} AS given
LEFT JOIN {{ source('movies') }} AS named ON given.movie_id = named.movie_id
ORDER BY given.user_id, given.movie_id
