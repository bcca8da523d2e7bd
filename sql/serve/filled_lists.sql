-- The model's own lists, continued with the other movies of its fallbacks' lists. One row per (user_id, rank).
SELECT * FROM {{ of }}
UNION ALL
SELECT * FROM (
    SELECT more.* REPLACE (coalesce(taken.n_listed, 0) + row_number() OVER (PARTITION BY more.user_id ORDER BY more.rank) AS rank)
    FROM (
        SELECT offered.*
        FROM {{ fillers }} AS offered
        ANTI JOIN {{ of }} AS listed ON offered.user_id = listed.user_id AND offered.movie_id = listed.movie_id
    ) AS more
    LEFT JOIN (SELECT user_id, count(*) AS n_listed FROM {{ of }} GROUP BY user_id) AS taken ON more.user_id = taken.user_id
) AS continued
WHERE rank <= {{ depth }}
