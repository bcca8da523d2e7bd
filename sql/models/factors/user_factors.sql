-- A user's bias and factors, folded in from their ratings as they stand now. One row per user.
SELECT
    user_id,
    list_transform(inverse, lambda line: list_dot_product(line, pull) + list_dot_product(line, prior_pull)) AS taste
FROM {{ ref('user_inverses') }}
