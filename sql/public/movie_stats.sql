-- How often and how well each movie is rated. One row per movie.
SELECT totals.movie_id, named.title, totals.n_ratings, totals.avg_rating, named.year
FROM {{ ref('catalogue') }} AS totals
LEFT JOIN main.movies AS named ON totals.movie_id = named.movie_id
