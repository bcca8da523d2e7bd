-- The movers, with their leans after the traits' step. One row per mover.
SELECT turn, side, role, node, noise, {{ each('value_#, variance_#, snap(lean_# + step_# * shift_#) AS lean_#') }}
FROM moved
INNER JOIN shifts USING (node)
CROSS JOIN trait_step
