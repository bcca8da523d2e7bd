-- Every movie that is listed or rated. One row per movie.
SELECT
    coalesce(listed.movie_id, totals.movie_id) AS movie_id,
    coalesce(totals.n_ratings, 0) AS n_ratings,
    totals.avg_rating
FROM {{ source('movies') }} AS listed
FULL JOIN {{ ref('movie_totals') }} AS totals ON listed.movie_id = totals.movie_id
