-- The side that stands still, as the features of the movers' regressions. One row per node.
-- Feature 0 is a constant 1, for the mover's bias. `square` is a feature's expected square.
SELECT
    node AS other,
    value_0 AS other_bias,
    1::DOUBLE AS feature_0,
    {{ each('value_# AS feature_#', first=1) }},
    {{ each('variance_# AS doubt_#', first=1) }},
    {{ each('snap(value_# * value_# + variance_#) AS square_#', first=1) }}
FROM state
WHERE side <> mover AND role = 'node'
