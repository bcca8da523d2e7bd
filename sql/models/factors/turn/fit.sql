-- Each mover with the sums over its ratings that give the slope and curvature of its error. One row per mover.
SELECT *, 0 AS doubts_0, n_ratings AS squares_0
FROM movers
INNER JOIN (
    SELECT
        node,
        count(*) AS n_ratings,
        sum(error * error) AS squared_error,
        {{ each('sum(error * feature_#) AS pull_#') }},
        {{ each('sum(doubt_#) AS doubts_#, sum(square_#) AS squares_#', first=1) }}
    FROM (
        SELECT *, snap(z - other_bias - ({{ each('value_# * feature_#', ' + ') }}), bits := 12) AS error
        FROM {{ ref('factors/links') }}
        INNER JOIN movers USING (node)
        INNER JOIN others USING (other)
    ) AS errors
    GROUP BY node
) AS sums USING (node)
