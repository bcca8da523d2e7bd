-- Whether the file knows a user. One row.
SELECT
    EXISTS (SELECT 1 FROM users WHERE user_id = {{ user }})
    OR EXISTS (SELECT 1 FROM ratings WHERE user_id = {{ user }}) AS is_user
