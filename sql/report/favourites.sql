-- A user's best rated movies, the latest first among equals. One row per movie.
SELECT coalesce(named.title, given.movie_id::VARCHAR) AS title, count(*) OVER () AS n_ratings
FROM main.ratings AS given
LEFT JOIN main.movies AS named ON given.movie_id = named.movie_id
WHERE given.user_id = {{ user }} AND given.rating IS NOT NULL
ORDER BY given.rating DESC, given.rated_at DESC NULLS LAST, given.movie_id ASC
LIMIT 3
