-- Install a model, or replace the one of that name.
INSERT OR REPLACE INTO recsys_internal.installed_models VALUES ({{ name }}, {{ base }}, {{ changes }}, {{ template }})
