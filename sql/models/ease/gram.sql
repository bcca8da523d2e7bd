-- X'X below its diagonal, for the most rated movies. One row per (i, j) with a shared rater.
SELECT a.place AS i, b.place AS j, sum(a.x * b.x) AS value
FROM {{ ref('subjects') }} AS a
INNER JOIN {{ ref('cells') }} AS b ON a.user_id = b.user_id AND a.place > b.place
WHERE a.place < {{ max_movies }}
GROUP BY a.place, b.place
