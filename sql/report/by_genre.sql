-- Movies grouped by genre. One row per (movie_id, genre).
SELECT tags.movie_id, named.name AS label, named.name AS place
FROM main.movie_genres AS tags
INNER JOIN main.genres AS named ON tags.genre_id = named.genre_id
