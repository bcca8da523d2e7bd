-- The files of a split. One row per file.
SELECT unnest({{ written }}, recursive := TRUE)
