-- How each user's ratings in the file compare with those that Spark saw. One row per user with any in either.
SELECT
    coalesce(ours.user_id, theirs.user_id) AS user_id,
    CASE WHEN ours.user_id IS NULL THEN 'absent' WHEN ours.fingerprint = theirs.fingerprint THEN 'same' ELSE 'changed' END AS state
FROM (
{{ ours }}
) AS ours
FULL JOIN (
{{ theirs }}
) AS theirs ON ours.user_id = theirs.user_id
