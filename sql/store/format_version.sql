-- The one thing that every format keeps in the same place.
SELECT format_version FROM recsys_internal.settings
