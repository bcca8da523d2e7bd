-- One row per model that has views.
SELECT name, base, changes, template
FROM recsys_internal.installed_models
ORDER BY name
