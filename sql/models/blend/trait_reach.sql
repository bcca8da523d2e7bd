-- A bound on the curvature of a trait's regression, with its ridge of 1. One row per trait that any node has.
SELECT has.trait, sum(has.weight * totals.weight) + 1 AS reach
FROM {{ ref('traits') }} AS has
INNER JOIN (SELECT node, sum(weight) AS weight FROM {{ ref('traits') }} GROUP BY node) AS totals ON has.node = totals.node
GROUP BY has.trait
