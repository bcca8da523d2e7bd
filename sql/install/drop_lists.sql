-- Drop the stored lists. `recommendations` is then live for everyone.
DROP TABLE IF EXISTS recsys_internal.lists;
DROP TABLE IF EXISTS recsys_internal.list_owners;
UPDATE recsys_internal.settings SET lists_key = NULL, lists_built_at = NULL, lists_checksum = NULL;
