-- One row per (movie_id, user_group) with a rating. Users with no value for the attribute are in no group.
SELECT given.movie_id, raters.{{ attribute | name }} AS user_group, avg(given.rating) AS avg_rating
FROM {{ ref('ratings') }} AS given
INNER JOIN {{ source('users') }} AS raters ON given.user_id = raters.user_id
WHERE raters.{{ attribute | name }} IS NOT NULL
GROUP BY given.movie_id, raters.{{ attribute | name }}
