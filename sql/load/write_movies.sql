-- Replace `movies`, `genres` and `movie_genres`. Genres are numbered by name, and 'drama' is 'Drama'.
CREATE OR REPLACE TEMP TABLE load_movies AS
SELECT NULL::{{ type | sql }} AS movie_id, NULL::VARCHAR AS title, NULL::INTEGER AS year, NULL::VARCHAR[] AS load_genres
WHERE FALSE
UNION ALL BY NAME
SELECT * FROM ({{ merged }}) AS merged;

CREATE OR REPLACE TABLE main.movies AS
SELECT * EXCLUDE (load_genres) FROM load_movies
ORDER BY movie_id;

CREATE OR REPLACE TABLE main.genres AS
SELECT row_number() OVER (ORDER BY lower(name))::INTEGER AS genre_id, min(name) AS name
FROM (SELECT unnest(load_genres) AS name FROM load_movies) AS names
GROUP BY lower(name)
ORDER BY genre_id;

CREATE OR REPLACE TABLE main.movie_genres AS
SELECT DISTINCT listed.movie_id, genres.genre_id
FROM (SELECT movie_id, unnest(load_genres) AS name FROM load_movies) AS listed
INNER JOIN main.genres ON lower(listed.name) = lower(genres.name)
ORDER BY listed.movie_id, genres.genre_id;

ALTER TABLE main.movies ADD PRIMARY KEY (movie_id);
ALTER TABLE main.genres ADD PRIMARY KEY (genre_id);
ALTER TABLE main.movie_genres ADD PRIMARY KEY (movie_id, genre_id);
