-- The genres that some movie has, by name.
SELECT name FROM genres WHERE genre_id IN (SELECT tags.genre_id FROM movie_genres AS tags) ORDER BY name
