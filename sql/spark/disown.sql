-- Leave every user whose list did not come from Spark to be served live.
DELETE FROM recsys_internal.list_owners
WHERE user_id NOT IN (
    SELECT known.user_id FROM {{ compared }} AS known
    WHERE known.state = 'same'
)
