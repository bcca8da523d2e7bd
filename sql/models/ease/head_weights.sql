-- The weight of rated movie i for movie j, -P(i, j) / P(j, j); the k largest in size for each i, ties by place.
-- One row per (i, j).
SELECT p.i, p.j, round(-p.value / own.value * target.rarity, 9) AS weight
FROM {{ ref('inverse') }} AS p
INNER JOIN {{ ref('inverse') }} AS own ON p.j = own.j AND own.i = own.j
INNER JOIN {{ ref('movies') }} AS target ON p.j = target.place
WHERE p.i <> p.j AND weight <> 0
QUALIFY row_number() OVER (PARTITION BY p.i ORDER BY abs(weight) DESC, p.j) <= {{ k }}
