-- The movies whose id is spelled like one of the names. One row per movie.
SELECT movie_id::VARCHAR AS name, movie_id, title, year
FROM main.movies
WHERE list_contains({{ names }}::VARCHAR[], movie_id::VARCHAR)
