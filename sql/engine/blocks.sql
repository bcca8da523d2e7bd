-- Cut the ids into ranges that each keep about the same number of rows in memory. One row per range.
SELECT min(id) AS first_id, max(id) AS last_id, sum(work) AS work
FROM (
    SELECT id, work, sum(cells) OVER (ORDER BY id) // {{ cells }} AS block
    FROM (
{{ work }}
    ) AS estimates
) AS numbered
GROUP BY block
ORDER BY first_id
