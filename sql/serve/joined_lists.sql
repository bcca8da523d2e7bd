-- The lists of two sets of users, as one. One row per (user_id, rank).
SELECT * FROM {{ first }}
UNION ALL
SELECT * FROM {{ second }}
