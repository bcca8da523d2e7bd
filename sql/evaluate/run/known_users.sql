-- The users whom the file knows, with their ids as text. One row per user.
SELECT user_id::VARCHAR AS user_id FROM main.users
UNION
SELECT user_id::VARCHAR AS user_id FROM main.ratings
