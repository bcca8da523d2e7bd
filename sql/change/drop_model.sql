-- Uninstall a model.
DELETE FROM recsys_internal.installed_models WHERE name = {{ name }}
