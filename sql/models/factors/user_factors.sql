-- A user's bias and factors, folded in from their ratings as they stand now. One row per user.
SELECT
    user_id,
    list_transform(inverse, LAMBDA matrix_row: list_dot_product(matrix_row, pull) + list_dot_product(matrix_row, prior_pull)) AS taste
FROM {{ ref('user_inverses') }}
