-- The ROC, precision-recall and cost curves of each model's latest evaluation.
-- One row per (model, threshold), at most 201 for a model.
{% from 'evaluate/parts.jinja' import about_runs %}
{{ config(name='latest_curves', about=dict(
    about_runs,
    threshold='A movie is taken as liked when its predicted rating is at least this',
    false_positive_rate='The share of the other movies that are taken as liked',
    true_positive_rate='The share of the liked movies that are taken as liked',
    precision='The share of the movies taken as liked that are; NULL when none is taken',
    recall='The same as true_positive_rate',
    cost='The cost of mistakes per test rating: 1 for a false positive, and --miss-cost for a false negative',
    true_positives='Liked, and taken as liked',
    false_positives='Not liked, but taken as liked',
    false_negatives='Liked, but not taken as liked',
    true_negatives='Not liked, and not taken as liked',
)) }}
SELECT * EXCLUDE (run_id), run_id
FROM recsys_internal.evaluation_curves
ORDER BY model ASC, threshold DESC
