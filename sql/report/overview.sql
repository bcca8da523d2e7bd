-- The size of the data. One row.
SELECT *, (n_ratings + n_unrated) / nullif(n_users::DOUBLE * n_movies, 0) AS density
FROM main.status
