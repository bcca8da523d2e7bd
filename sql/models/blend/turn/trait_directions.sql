-- Which way each trait should go, in a ridge regression of the movers' vectors on their traits. One row per trait.
SELECT turn, side, role, node, reach, {{ each('value_#, snap((pull_# - value_#) / reach) AS direction_#') }}
FROM (
    SELECT trait, {{ each('sum(weight * gap_#) AS pull_#') }}
    FROM {{ ref('blend/traits') }}
    INNER JOIN (
        SELECT node, {{ each('snap(value_# - lean_# - centre_#) AS gap_#') }}
        FROM moved
        CROSS JOIN (SELECT {{ each('sum(value_# - lean_#) / count(*) AS centre_#') }} FROM moved AS everyone) AS centres
    ) AS gaps USING (node)
    GROUP BY trait
) AS pulls
INNER JOIN {{ ref('blend/trait_reach') }} USING (trait)
INNER JOIN state ON trait = node AND role = 'trait'
