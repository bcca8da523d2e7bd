-- The users as they stand. One row per user; those without an attribute stay only if they have ratings.
SELECT
    * EXCLUDE (user_id, load_blank),
    user_id::VARCHAR AS load_key,
    0 AS load_rank,
    concat(*COLUMNS(* EXCLUDE (user_id))) <> '' AS load_listed
FROM (SELECT *, '' AS load_blank FROM main.users) AS padded
