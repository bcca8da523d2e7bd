-- A movie too rare for the inverse predicts each other movie on its own, by a ridge regression with one term.
-- Such weights count again what the user's other movies say, so they are scaled down. The 50 largest are kept.
-- One row per (i, j).
SELECT pairs.i, pairs.j, round({{ tail_weight }} * pairs.value / own.value * target.rarity, 9) AS weight
FROM (
    SELECT a.place AS i, b.place AS j, sum(a.x * b.x) AS value
    FROM {{ ref('subjects') }} AS a
    INNER JOIN {{ ref('cells') }} AS b ON a.user_id = b.user_id AND a.place <> b.place
    WHERE a.place >= {{ max_movies }}
    GROUP BY a.place, b.place
) AS pairs
INNER JOIN {{ ref('diagonal') }} AS own ON pairs.i = own.place
INNER JOIN {{ ref('diagonal') }} AS target ON pairs.j = target.place
QUALIFY row_number() OVER (PARTITION BY pairs.i ORDER BY weight DESC, pairs.j) <= least({{ k }}, 50)
