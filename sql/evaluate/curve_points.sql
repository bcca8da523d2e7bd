-- The thresholds that curves are drawn through. One row per (model, threshold), at most 201 for a model:
-- the first to take in each further 200th of the test ratings, and one above all predictions.
SELECT model, threshold, true_positives, false_positives, n_liked, n_others
FROM {{ ref('confusion') }}
WHERE
    (true_positives + false_positives) * 200 // (n_liked + n_others)
    > (true_positives + false_positives - liked_here - others_here) * 200 // (n_liked + n_others)
UNION ALL
SELECT model, max(threshold) + 1e-9 AS threshold, 0 AS true_positives, 0 AS false_positives, n_liked, n_others
FROM {{ ref('confusion') }}
GROUP BY model, n_liked, n_others
