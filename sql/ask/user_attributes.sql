-- The columns of `users` besides the id.
SELECT column_name FROM (DESCRIBE users) WHERE column_name <> 'user_id'
