-- The files of a split. One row per file.
SELECT unnest({{ files }}, recursive := TRUE)
