-- Lists with the movies' titles, in order. One row per (user_id, rank).
SELECT
    {% if anonymous is defined %}NULL::{{ user_type }} AS user_id{% else %}listed.user_id{% endif %},
    listed.rank,
    listed.movie_id,
    named.title,
    listed.score,
    listed.predicted_rating,
    listed.source,
    listed.reason
FROM {{ of }} AS listed
LEFT JOIN {{ source('movies') }} AS named ON listed.movie_id = named.movie_id
ORDER BY listed.user_id, listed.rank
