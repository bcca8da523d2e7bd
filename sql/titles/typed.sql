-- Titles as typed, in the form that matches.sql takes. One row per title.
SELECT title AS place, title, NULL::INTEGER AS year
FROM (SELECT unnest({{ titles }}) AS title)
