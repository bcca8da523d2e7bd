-- What each of the user's ratings adds to a score, through the factors, as a neighbour and through the mood.
-- One row per (user_id, movie_id, kind, via).
SELECT
    part.user_id,
    part.movie_id,
    part.kind,
    part.via,
    part.rating,
    part.contribution + coalesce(near.correction, 0) + coalesce(mine.mood, 0) AS contribution
FROM {{ ref('factors/contributions') }} AS part
LEFT JOIN {{ ref('moods') }} AS mine ON part.user_id = mine.user_id AND part.via = mine.movie_id::VARCHAR
LEFT JOIN (
    SELECT
        user_id,
        movie_id,
        via_id::VARCHAR AS via,
        weight * residual / (sum(weight) OVER (PARTITION BY user_id, movie_id) + {{ neighbour_damping }}) AS correction
    FROM {{ ref('nearby') }}
) AS near ON part.user_id = near.user_id AND part.movie_id = near.movie_id AND part.via = near.via
