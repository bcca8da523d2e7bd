-- The list metrics as totals and weights. One row per (user_id, metric); catalogue coverage has one, with no user.
{% for part in [ref('list_accuracy', of=of, truth=truth, obvious=obvious), ref('list_character', of=of), ref('list_diversity', of=of)] %}
SELECT user_id, metric, total, 1 AS weight
FROM {{ part }}
UNPIVOT (total FOR metric IN (COLUMNS(* EXCLUDE (user_id))))
UNION ALL
{% endfor %}
SELECT
    NULL AS user_id,
    'catalogue_coverage' AS metric,
    count(DISTINCT movie_id) AS total,
    (SELECT count(*) FROM {{ ref('catalogue') }}) AS weight
FROM {{ of }}
