-- A model's parameters. One row per parameter.
SELECT unnest({{ names }}) AS parameter, unnest({{ values }}) AS value, unnest({{ meanings }}) AS meaning
