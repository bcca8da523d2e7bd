-- Each test rating beside the model's prediction of it. One row per (user_id, movie_id).
{{ config(gathers=true) }}
SELECT truth.*, guess.predicted_rating, guess.source
FROM {{ ref('serve/predictions') }} AS guess
INNER JOIN {{ source('pairs') }} AS truth ON guess.user_id = truth.user_id AND guess.movie_id = truth.movie_id
