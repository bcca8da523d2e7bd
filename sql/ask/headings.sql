-- The values of one id column, in order: one more than `most` at the most.
SELECT DISTINCT {{ column }} FROM {{ of }} ORDER BY 1 LIMIT {{ most }} + 1
