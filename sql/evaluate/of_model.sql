-- The same rows, labelled with the model.
SELECT {{ label }} AS model, * FROM {{ of }}
