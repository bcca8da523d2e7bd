-- The titles of a visitor's films, in the form that titles/matches.sql takes. One row per (place, title).
-- An episode or a game that is named like a film is not that film.
SELECT place, unnest(list_distinct([title_cell, original_title_cell])) AS title, year
FROM load_visitor
WHERE NOT regexp_matches(coalesce(kind_cell, ''), 'episode|game|podcast|^tv ?series', 'i')
