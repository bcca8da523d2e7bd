-- The top of one user's list, from a view of lists.
SELECT * FROM {{ view }} WHERE user_id = {{ user }} AND rank <= {{ n }} ORDER BY rank
