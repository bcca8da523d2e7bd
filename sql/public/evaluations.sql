-- The results of `recsys evaluate`. One row per model and run. A metric that was not computed is NULL.
{% from 'evaluate/parts.jinja' import about_runs %}
{% set about = dict(
    about_runs,
    run_at='When the run was stored (UTC)',
    ndcg='Normalised discounted cumulative gain of the lists, 0..1',
    precision='The share of a list that is relevant',
    recall="The share of a user's relevant movies that the list holds",
    f1="The harmonic mean of a user's precision and recall",
    map='Mean average precision of the lists',
    mrr='The mean of 1 / the rank of the first relevant movie',
    hit_rate='The share of lists with a relevant movie',
    list_coverage='The share of listed movies that needed no fallback',
    catalogue_coverage="The share of all movies that are in somebody's list",
    novelty='How little known the listed movies are: -log2 of the share of users who rated them',
    popularity_bias='The share of users who rated a listed movie, on average',
    diversity='1 minus the mean cosine between the genres of two movies of a list',
    serendipity="The share of a list that is relevant and not in the user's list from `popular`",
    auc='The area under the ROC curve: how often a liked movie is predicted above another',
    pr_auc='The area under the precision-recall curve, as average precision',
    seconds='The time taken to train, predict and list',
    n='How many test ratings there were',
    n_users='How many users were tested',
    list_length='The length of the lists',
    relevant_from='The lowest rating that counts as liked; NULL if every test row does',
    split='How the ratings were split',
    is_latest="Whether this is the model's latest run",
    is_stale='Whether ratings have changed since the run',
) %}
{% for metric, label in [('rmse', 'RMSE'), ('ndcg', 'nDCG')] %}
{% set _ = about.update({
    metric ~ '_low': 'The lower end of the 95% interval of ' ~ label ~ ', over users',
    metric ~ '_high': 'The upper end of the 95% interval of ' ~ label ~ ', over users',
    metric ~ '_gap': 'How far ' ~ label ~ " is behind that of the run's best model",
    metric ~ '_gap_low': 'The lower end of the paired 95% interval of that gap',
    metric ~ '_gap_high': 'The upper end of the paired 95% interval of that gap',
    metric ~ '_verdict': "best, tied (the gap's interval includes 0) or worse",
}) %}
{% endfor %}
{{ config(about=about) }}
SELECT
    runs.* EXCLUDE (checksum),
    runs.run_id = max(runs.run_id) OVER (PARTITION BY runs.model) AS is_latest,
    runs.checksum <> latest.checksum AS is_stale
FROM recsys_internal.evaluation_metrics AS runs
CROSS JOIN {{ ref('ratings_checksum') }} AS latest
ORDER BY runs.run_id, runs.rowid
