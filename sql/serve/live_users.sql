-- The users with no stored list that still holds. One row per user.
SELECT user_id FROM main.users
UNION
SELECT user_id FROM {{ ref('checksums') }}
EXCEPT
SELECT user_id FROM {{ ref('fresh_users') }}
