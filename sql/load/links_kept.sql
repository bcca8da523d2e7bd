-- The IMDb and TMDB ids of the catalogue, which outlast a new movies file. One row per movie.
SELECT
    COLUMNS(LAMBDA name: name IN ('title', 'year', 'imdb_id', 'tmdb_id')),
    movie_id::VARCHAR AS load_key,
    0 AS load_rank,
    FALSE AS load_listed
FROM (SELECT * REPLACE (NULL::VARCHAR AS title, NULL::INTEGER AS year) FROM main.movies) AS untitled
