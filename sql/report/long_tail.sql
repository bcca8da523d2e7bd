-- Movies from the most rated to the least. One row per movie, thinned to about 500 on a large catalogue.
SELECT row_number() OVER (ORDER BY n_ratings DESC, movie_id ASC) AS place, n_ratings
FROM main.movie_stats
QUALIFY place <= 100 OR (count(*) OVER () - place) % ceil(count(*) OVER () / 400) = 0
ORDER BY place
