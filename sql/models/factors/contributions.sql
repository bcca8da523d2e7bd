-- The estimate is linear in the evidence, so it splits exactly: what it would be with nothing pulling the user
-- from the average, and what each rating adds. One row per (user_id, movie_id, kind, via).
SELECT
    wanted.user_id,
    wanted.movie_id,
    part.kind,
    part.via,
    part.rating,
    usual.spread * list_dot_product(movie.features, part.influence)
    + if(part.via IS NULL, usual.mean + usual.spread * movie.bias, 0) AS contribution
FROM {{ ref('targets') }} AS wanted
INNER JOIN {{ ref('movie_factors') }} AS movie ON wanted.movie_id = movie.movie_id
INNER JOIN {{ ref('influences') }} AS part ON wanted.user_id = part.user_id
CROSS JOIN {{ ref('user_prior') }} AS usual
