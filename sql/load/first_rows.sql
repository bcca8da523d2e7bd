-- The top of a relation, to recognise its columns by.
SELECT * FROM {{ relation }} LIMIT {{ most }}
