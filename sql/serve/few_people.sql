-- The same users, or an error if their live lists would take long: past 500 users on a million ratings. One row per user.
SELECT user_id FROM {{ of }}
QUALIFY CASE
    WHEN count(*) OVER () * (SELECT count(*) FROM main.ratings) > 5e8
        THEN error('That would compute too many lists live. Run `recsys build`.')
    ELSE TRUE
END
