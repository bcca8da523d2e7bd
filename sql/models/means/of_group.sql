-- The movie's mean in the user's group, else the mean of its group means. One row per (user_id, movie_id) with either.
SELECT wanted.user_id, wanted.movie_id, coalesce(own_group.avg_rating, all_groups.avg_rating) AS predicted_rating
FROM {{ ref('targets') }} AS wanted
INNER JOIN (
    SELECT movie_id, avg(avg_rating) AS avg_rating FROM {{ ref('group_means') }} GROUP BY movie_id
) AS all_groups ON wanted.movie_id = all_groups.movie_id
LEFT JOIN {{ source('users') }} AS person ON wanted.user_id = person.user_id
LEFT JOIN {{ ref('group_means') }} AS own_group
    ON wanted.movie_id = own_group.movie_id AND person.{{ attribute | name }} = own_group.user_group
