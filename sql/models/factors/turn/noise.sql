-- The expected squared error of a rating, counting what is unsure about both vectors. One row.
-- Ten imaginary ratings with an error of 0.7 keep it above 0.
SELECT
    (sum(snap(squared_error + {{ each('variance_# * squares_# + value_# * value_# * doubts_#', ' + ') }})) + 7)
    / (sum(n_ratings) + 10) AS noise
FROM fit
