-- Cut the ids into ranges of `span` ids, or else that each keep about `cells` rows in memory. One row per range.
SELECT min(id) AS first_id, max(id) AS last_id, sum(work) AS work
FROM (
    SELECT
        id,
        work,
        {% if span %}
        (id - min(id) OVER ()) // {{ span }} AS block
        {% else %}
        sum(cells) OVER (ORDER BY id) // {{ cells }} AS block
        {% endif %}
    FROM (
{{ work }}
    ) AS estimates
) AS numbered
GROUP BY block
ORDER BY first_id
