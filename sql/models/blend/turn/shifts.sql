-- What a whole step of the traits would add to each mover's lean. One row per mover.
SELECT has.node, {{ each('sum(weight * direction_#) AS shift_#') }}
FROM {{ ref('blend/traits') }} AS has
INNER JOIN trait_directions ON has.trait = trait_directions.node
GROUP BY has.node
