-- Whatever has one of our tables' names already. One row per name; `note` is NULL unless it has our mark.
SELECT present.relname::TEXT AS name, obj_description(mark.oid, 'pg_constraint') AS note
FROM pg_catalog.pg_class AS present
LEFT JOIN pg_catalog.pg_constraint AS mark ON present.oid = mark.conrelid AND mark.conname = 'published_by_recsys'
WHERE present.relnamespace = to_regnamespace(quote_ident({{ schema }})) AND present.relname IN (SELECT unnest(ARRAY{{ names }}))
ORDER BY name
