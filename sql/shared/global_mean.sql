-- The mean of all ratings. One row.
SELECT coalesce(sum(n_ratings * avg_rating) / sum(n_ratings), {{ (scale.low + scale.high) / 2 }}) AS mean_rating
FROM {{ ref('movie_totals') }}
