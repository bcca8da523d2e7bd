-- Users grouped by a column of `users`. One row per user who has a value.
SELECT user_id, {{ attribute | name }}::VARCHAR AS label, {{ attribute | name }} AS place
FROM main.users
WHERE {{ attribute | name }} IS NOT NULL
