-- The users whose stored list still holds: their ratings are unchanged, and so is what it may list. One row per user.
SELECT built.user_id
FROM recsys_internal.list_owners AS built
LEFT JOIN {{ ref('checksums') }} AS latest ON built.user_id = latest.user_id
WHERE
    built.checksum IS NOT DISTINCT FROM latest.checksum
    {% if where %}
    AND built.user_id NOT IN (
        SELECT stored.user_id
        FROM recsys_internal.lists AS stored
        ANTI JOIN {{ ref('allowed_movies') }} AS allowed ON stored.movie_id = allowed.movie_id
    )
    {% endif %}
