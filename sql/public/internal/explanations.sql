-- What the default model's scores are made of. One row per (user_id, movie_id, part).
{{ config(name='explained', guard=['user_id', 'movie_id', 'kind', 'via', 'via_title', 'rating', 'contribution', 'score', 'source']) }}
SELECT * FROM {{ ref('serve/explanations') }}
