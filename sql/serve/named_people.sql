-- The named users. One row per user.
SELECT DISTINCT unnest({{ ids }}::{{ user_type }}[]) AS user_id
