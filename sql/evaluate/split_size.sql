-- What a split holds. One row.
SELECT
    count(fold) AS n_test,
    count(DISTINCT fold) AS n_folds,
    count(rating) - count(fold) AS n_never_tested,
    count(rated_at) AS n_dated,
    count(fold) FILTER (rating NOT BETWEEN {{ low }} AND {{ high }}) AS n_off_scale
FROM {{ marked }}
