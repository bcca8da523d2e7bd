-- The best matches of typed titles. One row per (name, movie_id).
SELECT matches.place AS name, movies.movie_id, movies.title, movies.year
FROM ({{ matches }}) AS matches
INNER JOIN main.movies ON matches.movie_id = movies.movie_id
ORDER BY movies.year, movies.movie_id
