-- A visitor's ratings. One row per movie.
SELECT guest.user_id, given.movie_id, given.rating, given.rated_at
FROM {{ ref('visitor') }} AS guest
CROSS JOIN {{ of }} AS given
