-- Add the rows of one block of ids. The caller commits.
BEGIN;
INSERT INTO {{ table }}
{{ query }}
