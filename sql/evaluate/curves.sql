-- The ROC, precision-recall and cost curves. One row per (model, threshold).
SELECT
    model,
    threshold,
    false_positives / nullif(n_others, 0) AS false_positive_rate,
    true_positives / nullif(n_liked, 0) AS true_positive_rate,
    true_positives / nullif(true_positives + false_positives, 0) AS precision,
    true_positive_rate AS recall,
    (false_positives + {{ miss_cost }} * (n_liked - true_positives)) / (n_liked + n_others) AS cost,
    true_positives::BIGINT AS true_positives,
    false_positives::BIGINT AS false_positives,
    (n_liked - true_positives)::BIGINT AS false_negatives,
    (n_others - false_positives)::BIGINT AS true_negatives
FROM {{ ref('curve_points') }}
