-- The same rows, with the matrix inverted by Gauss-Jordan elimination. It is positive definite, so no pivot is 0.
-- One row per user. list_reduce wants its items shaped like its result, so pivot k is passed as [[k]].
SELECT
    user_id,
    pull,
    prior_pull,
    list_reduce( -- noqa: PRS
        list_transform(range(1, {{ factors + 2 }}), LAMBDA k: [[k::DOUBLE]]),
        LAMBDA m, pivot_at: list_transform(
            [pivot_at[1][1]::BIGINT],
            LAMBDA k: list_transform(
                [list_transform(m[k], LAMBDA x, j: if(j = k, 1, x) / m[k][k])],
                LAMBDA scaled: list_transform(
                    m, LAMBDA matrix_row, i: if(i = k, scaled, list_transform(matrix_row, LAMBDA x, j: if(j = k, 0, x) - matrix_row[k] * scaled[j]))
                )
            )[1]
        )[1],
        matrix
    ) AS inverse
FROM {{ ref('user_systems') }}
