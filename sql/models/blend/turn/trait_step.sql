-- The best length of the traits' step in each dimension. One row.
SELECT {{ each('slope_# / (penalty_# + scatter_# + 1e-6) AS step_#') }}
FROM (
    SELECT {{ each('sum(snap(direction_# * direction_# * reach, bits := 30)) AS slope_#, sum(snap(direction_# * direction_#, bits := 30)) AS penalty_#') }}
    FROM trait_directions
) AS of_traits
CROSS JOIN (
    SELECT {{ each('sum(snap(shift_# * shift_#, bits := 30)) - pow(sum(shift_#), 2) / count(*) AS scatter_#') }}
    FROM shifts
) AS of_movers
