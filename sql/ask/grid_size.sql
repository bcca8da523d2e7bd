-- Users times movies. One row.
SELECT n_users * n_movies AS n FROM status
