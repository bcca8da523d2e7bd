-- Add one model's rows of one fold to a working table.
INSERT INTO {{ table }} BY NAME
SELECT {{ label }} AS model, {{ fold }} AS fold, * FROM (
{{ query }}
) AS added
