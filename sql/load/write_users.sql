-- Replace `users`.
CREATE OR REPLACE TABLE main.users AS
SELECT * FROM ({{ merged }}) AS merged
ORDER BY user_id;

ALTER TABLE main.users ADD PRIMARY KEY (user_id);
