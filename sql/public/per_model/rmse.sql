-- How far the model's predictions are from the ratings of `test_ratings`, when it knows only `train_ratings`. One row.
{% if model.predicts %}
{% set test = ref('public/test_ratings') %}
{% set trained = plan.using(bind={'ratings': ref('public/train_ratings'), 'pairs': test}) %}
{{ config(gathers=true, heavy={'rmse': 'DOUBLE', 'mae': 'DOUBLE', 'n': 'BIGINT', 'coverage': 'DOUBLE'}) }}
SELECT
    sqrt(avg(pow(guess.predicted_rating - truth.rating, 2))) AS rmse,
    avg(abs(guess.predicted_rating - truth.rating)) AS mae,
    count(*) AS n,
    avg((guess.source = {{ model.name }})::INTEGER) AS coverage
FROM {{ ref('serve/predictions', plan=trained) }} AS guess
INNER JOIN {{ test }} AS truth ON guess.user_id = truth.user_id AND guess.movie_id = truth.movie_id
{% endif %}
