-- The movers after a step in their direction. One row per mover.
-- The step is 1.4 times the best one: anything below 2 lowers the error, and overshooting saves rounds.
SELECT
    turn, side, role, node, noise,
    {{ each('snap(value_# + step * direction_#) AS value_#, snap(noise / (squares_# + ridge_#)) AS variance_#, lean_#') }}
FROM (
    SELECT
        *,
        1.4 * ({{ each('direction_# * direction_# * (squares_# + ridge_#)', ' + ') }})
        / (curvature + {{ each('direction_# * direction_# * (doubts_# + ridge_#)', ' + ') }} + 1e-6) AS step
    FROM directions
    INNER JOIN (
        SELECT node, sum(snap(change * change, bits := 30)) AS curvature
        FROM (
            SELECT node, {{ each('direction_# * feature_#', ' + ') }} AS change
            FROM {{ ref('factors/links') }}
            INNER JOIN directions USING (node)
            INNER JOIN others USING (other)
        ) AS changes
        GROUP BY node
    ) AS curvatures USING (node)
) AS steps
