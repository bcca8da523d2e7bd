-- The penalised Gram matrix. recsys_db/inverse.py replaces these rows by those of its inverse, P. One row per (i, j).
{{ config(solver='inverse', stored=true) }}
SELECT i, j, value FROM {{ ref('gram') }}
UNION ALL
SELECT place AS i, place AS j, value FROM {{ ref('diagonal') }} WHERE place < {{ max_movies }}
