-- How far the model's predictions are from the ratings of `test_ratings`, when it knows only `train_ratings`. One row.
{% if model.predicts %}
{% set trained = plan.using(bind={'ratings': ref('public/train_ratings'), 'pairs': ref('public/test_ratings')}) %}
{% set totals = ref('evaluate/rating_totals', of=ref('evaluate/judged_predictions', plan=trained)) %}
{{ config(gathers=true, reads=[ref('serve/predictions', plan=trained)]) }}
{{ config(heavy={'rmse': 'DOUBLE', 'mae': 'DOUBLE', 'n': 'BIGINT', 'coverage': 'DOUBLE'}) }}
SELECT
    max(value) FILTER (metric = 'rmse') AS rmse,
    max(value) FILTER (metric = 'mae') AS mae,
    coalesce(max(weight), 0)::BIGINT AS n,
    max(value) FILTER (metric = 'coverage') AS coverage
FROM {{ ref('evaluate/metric_values', totals=ref('evaluate/of_model', of=totals, label=model.name)) }}
WHERE NOT {{ implicit }}
{% endif %}
