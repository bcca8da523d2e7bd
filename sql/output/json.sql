-- A result as a JSON array of row objects.
COPY (SELECT * FROM {{ table }}) TO {{ path }} (FORMAT json, ARRAY TRUE)
