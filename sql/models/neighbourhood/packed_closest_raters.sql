-- The rows of closest_raters with no sorting, where weight and closeness are both the similarity.
-- That has 9 decimals, so it fits one integer together with the id, and `max` keeps the k highest as they pass.
SELECT
    user_id,
    movie_id,
    billionths * {{ unit }} - packed AS neighbour_id,
    billionths / 1e9 AS weight,
    billionths / 1e9 AS closeness
FROM (
    SELECT *, (packed + {{ unit - 1 }}) >> 32 AS billionths
    FROM (
        SELECT user_id, movie_id, unnest(max((closeness * 1e9)::BIGINT * {{ unit }} - via_id, {{ k }})) AS packed
        FROM {{ ref('evidence_from_' ~ axis ~ 's') }}
        GROUP BY user_id, movie_id
    ) AS best
) AS split
