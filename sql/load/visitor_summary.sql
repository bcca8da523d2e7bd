-- The range of a visitor's ratings, and how many people their file names. One row.
SELECT min(rating) AS low, max(rating) AS high, count(DISTINCT user_cell) AS people
FROM load_visitor
