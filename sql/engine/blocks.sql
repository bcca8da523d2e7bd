-- Cut the ids into ranges of `size` ids, or else that each keep about `cells` rows in memory. One row per range.
SELECT min(id) AS first_id, max(id) AS last_id, sum(work) AS work
FROM (
    SELECT
        id,
        work,
        {% if size %}
        (row_number() OVER (ORDER BY id) - 1) // {{ size }} AS block
        {% else %}
        sum(cells) OVER (ORDER BY id) // {{ cells }} AS block
        {% endif %}
    FROM (
{{ work }}
    ) AS estimates
) AS numbered
GROUP BY block
ORDER BY first_id
