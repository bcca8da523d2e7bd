-- All of a table.
SELECT * FROM {{ table }}
