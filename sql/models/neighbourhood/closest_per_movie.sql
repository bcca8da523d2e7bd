-- The candidates who are among the closest raters of any movie that the user rated. One row per pair.
{{ config(cost={'sorts_pairs': 1}) }}
SELECT DISTINCT user_id, neighbour_id, similarity, overlap, weight, closeness
FROM (
    SELECT near.*
    FROM {{ ref('profiles') }} AS mine
    INNER JOIN {{ ref('ratings') }} AS theirs ON mine.movie_id = theirs.movie_id
    INNER JOIN {{ ref('candidates') }} AS near ON mine.user_id = near.user_id AND theirs.user_id = near.neighbour_id
    QUALIFY row_number() OVER (
        PARTITION BY near.user_id, mine.movie_id ORDER BY near.closeness DESC, near.neighbour_id
    ) <= {{ k_per_movie }}
) AS chosen
