-- Users grouped by a column of `users`. One row per user who has a value.
SELECT user_id, {{ column | name }}::VARCHAR AS label, {{ column | name }} AS place
FROM main.users
WHERE {{ column | name }} IS NOT NULL
