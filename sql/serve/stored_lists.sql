-- The stored lists that still hold. One row per (user_id, rank).
SELECT stored.*
FROM recsys_internal.lists AS stored
SEMI JOIN {{ ref('fresh_users') }} AS fresh ON stored.user_id = fresh.user_id
