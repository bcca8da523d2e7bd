-- Every model that can be asked for by name. One row per model.
SELECT
    known.name,
    known.summary,
    installed.name IS NOT NULL AS is_installed,
    coalesce(installed.is_default, FALSE) AS is_default,
    installed.built_at,
    installed.is_stale
FROM (SELECT unnest({{ names }}) AS name, unnest({{ summaries }}) AS summary) AS known
LEFT JOIN models AS installed ON known.name = installed.name
ORDER BY list_position({{ names }}, known.name)
