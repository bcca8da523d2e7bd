-- A visitor's first row that is refused, or whose rating is off their scale. At most one row.
SELECT file, row_number, coalesce(problem, 'off the scale') AS problem, rating_cell, surplus
FROM load_visitor
WHERE problem IS NOT NULL OR rating NOT BETWEEN {{ low }}::DOUBLE AND {{ high }}::DOUBLE
ORDER BY place
LIMIT 1
