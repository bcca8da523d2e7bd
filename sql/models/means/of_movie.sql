-- The movie's mean among other users. One row per (user_id, movie_id) whose movie has a rating.
SELECT
    wanted.user_id,
    wanted.movie_id,
    CASE
        WHEN own.rating IS NULL THEN totals.avg_rating
        ELSE (totals.avg_rating * totals.n_ratings - own.rating) / nullif(totals.n_ratings - 1, 0)
    END AS predicted_rating
FROM {{ ref('targets') }} AS wanted
INNER JOIN {{ ref('movie_totals') }} AS totals ON wanted.movie_id = totals.movie_id
LEFT JOIN {{ ref('ratings') }} AS own ON wanted.user_id = own.user_id AND wanted.movie_id = own.movie_id
