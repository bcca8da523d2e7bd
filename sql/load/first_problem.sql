-- The first row that is refused, or else that holds a given rating. At most one row.
SELECT row_number, problem, user_cell, movie_cell, rating_cell, rating_column, date_cell, surplus
FROM ({{ checked }}) AS checked
WHERE problem IS NOT NULL OR rating = {{ rating }}::DOUBLE
LIMIT 1  -- noqa: AM09
