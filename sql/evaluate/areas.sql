-- The areas under the ROC curve (a tie counts half) and the precision-recall curve (average precision).
-- One row per model; NULL unless the test part has both liked and other movies.
SELECT
    model,
    sum(others_here * (true_positives - liked_here / 2)) / nullif(n_liked * n_others, 0) AS auc,
    sum(liked_here * true_positives / (true_positives + false_positives)) / if(n_others > 0, nullif(n_liked, 0), NULL) AS pr_auc
FROM {{ ref('confusion') }}
GROUP BY model, n_liked, n_others
