-- A number that changes with any of a user's ratings, and is the same on both engines. One row per user.
-- With `timed`, it also changes with the order in which they were given.
SELECT user_id, count(rating) AS n_ratings, bit_xor(('0x' || left(md5(spelled), 15))::BIGINT) AS fingerprint
FROM (
    SELECT
        user_id,
        rating,
        concat(
            movie_id, ' ', (rating * 1000000)::BIGINT
            {% if timed %}, ' ', rank() OVER (PARTITION BY user_id ORDER BY rated_at DESC NULLS FIRST){% endif %}
        ) AS spelled
    FROM {{ ratings }}
) AS given
GROUP BY user_id
