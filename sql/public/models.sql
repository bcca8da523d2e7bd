-- The models that have views. One row per model.
{{ config(about={'name': "The model's name, which starts the names of its views"}) }}
SELECT
    installed.name,
    installed.family,
    installed.parameters,
    built.built_at,
    coalesce(built.lowest <> latest.checksum OR built.highest <> latest.checksum, FALSE) AS is_stale,
    installed.name = {{ model.name }} AS is_default
FROM (
    {% for other in installed %}
    {% if not loop.first %}UNION ALL {% endif %}SELECT {{ other.name }} AS name, {{ other.family }} AS family, {{ other.parameters_json }} AS parameters
    {% endfor %}
) AS installed
LEFT JOIN (
    SELECT model, min(built_at) AS built_at, min(checksum) AS lowest, max(checksum) AS highest
    FROM (
        SELECT model, built_at, checksum FROM recsys_internal.trained_tables
        UNION ALL
        SELECT {{ model.name }} AS model, lists_built_at, lists_checksum FROM recsys_internal.settings
    ) AS stored
    GROUP BY model
) AS built ON installed.name = built.model
CROSS JOIN {{ ref('ratings_checksum') }} AS latest
ORDER BY installed.name
