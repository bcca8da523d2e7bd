-- How many different values each column of `users` has. One row.
SELECT count(DISTINCT COLUMNS(*)) FROM main.users
