-- A text that changes with any movie's genres, or NULL if there are none. One row.
SELECT md5(string_agg(concat(tags.movie_id, ' ', lower(named.name)), '|' ORDER BY tags.movie_id::VARCHAR, lower(named.name))) AS fingerprint
FROM main.movie_genres AS tags
INNER JOIN main.genres AS named ON tags.genre_id = named.genre_id
