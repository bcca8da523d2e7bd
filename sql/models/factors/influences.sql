-- The parts that a user's vector is the sum of: one for each rating, and one for the prior. One row per (user_id, via).
SELECT
    mine.user_id,
    'movie' AS kind,
    mine.movie_id::VARCHAR AS via,
    mine.rating,
    list_transform(solved.inverse, LAMBDA matrix_row: list_dot_product(matrix_row, mine.pull)) AS influence
FROM {{ ref('evidence') }} AS mine
INNER JOIN {{ ref('user_inverses') }} AS solved ON mine.user_id = solved.user_id
UNION ALL
SELECT
    user_id,
    'starting point' AS kind,
    NULL AS via,
    NULL AS rating,
    list_transform(inverse, LAMBDA matrix_row: list_dot_product(matrix_row, prior_pull)) AS influence
FROM {{ ref('user_inverses') }}
