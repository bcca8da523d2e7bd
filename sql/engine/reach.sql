-- How many ratings a user has, and how many ratings of the same movies there are (at most `cap` a movie).
-- One row per user with a rating.
SELECT
    mine.user_id,
    count(*) AS n_ratings,
    sum(least(totals.n_ratings, {{ cap }}))::BIGINT AS n_raters
FROM {{ ref('profiles') }} AS mine
INNER JOIN {{ ref('movie_totals') }} AS totals ON mine.movie_id = totals.movie_id
GROUP BY mine.user_id
