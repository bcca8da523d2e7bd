-- The movers' centre, and how far they scatter around it. One row.
-- A dimension that the data does not support gets a small variance, and fades. Five imaginary nodes keep it above 0.
SELECT
    turn, side, 'prior' AS role, noise,
    {{ each('sum(value_# - lean_#) / count(*) AS value_#') }},
    {{ each('(sum(snap((value_# - lean_#) * (value_# - lean_#) + variance_#))'
        ~ ' - pow(sum(value_# - lean_#), 2) / count(*) + 0.5) / (count(*) + 5) AS variance_#') }}
FROM settled
GROUP BY turn, side, noise
