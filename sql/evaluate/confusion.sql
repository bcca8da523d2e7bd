-- What comes of saying "will like" for every prediction at or above a threshold.
-- One row per (model, threshold), for each value that the model predicted.
SELECT
    model,
    predicted_rating AS threshold,
    count(*) FILTER (is_relevant) AS liked_here,
    count(*) FILTER (NOT is_relevant) AS others_here,
    sum(liked_here) OVER downwards AS true_positives,
    sum(others_here) OVER downwards AS false_positives,
    sum(liked_here) OVER (PARTITION BY model) AS n_liked,
    sum(others_here) OVER (PARTITION BY model) AS n_others
FROM {{ predictions }}
GROUP BY model, predicted_rating
WINDOW downwards AS (PARTITION BY model ORDER BY predicted_rating DESC)
