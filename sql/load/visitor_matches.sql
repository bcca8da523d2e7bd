-- The movie of each of a visitor's rows: by our id, else by IMDb id, else by title. One row per row.
-- `movie_id` is NULL when no movie fits, or several fit equally. Two different IMDb ids are two films.
WITH catalogue AS (
    SELECT movie_id, try_cast(regexp_extract({{ imdb_id }}::VARCHAR, '\d+') AS BIGINT) AS imdb_number
    FROM main.movies
),

visitor AS (
    SELECT *, try_cast(regexp_extract(imdb_id_cell, '\d+') AS BIGINT) AS imdb_number FROM load_visitor
),

candidates AS (
    SELECT visitor.place, catalogue.movie_id, 1 AS way
    FROM visitor
    INNER JOIN catalogue ON visitor.id_cell = catalogue.movie_id::VARCHAR
    UNION ALL
    SELECT visitor.place, catalogue.movie_id, 2 AS way
    FROM visitor
    INNER JOIN catalogue ON visitor.imdb_number = catalogue.imdb_number
    UNION ALL
    SELECT visitor.place, catalogue.movie_id, 3 AS way
    FROM ({{ by_title }}) AS by_title
    INNER JOIN visitor ON by_title.place = visitor.place
    INNER JOIN catalogue ON by_title.movie_id = catalogue.movie_id
    WHERE visitor.imdb_number IS NULL OR catalogue.imdb_number IS NULL
),

best AS (
    SELECT place, count(*) AS n_movies, min(movie_id) AS movie_id
    FROM (SELECT * FROM candidates QUALIFY rank() OVER (PARTITION BY place ORDER BY way) = 1) AS likeliest
    GROUP BY place
)

SELECT
    visitor.place,
    visitor.rating,
    visitor.rated_at,
    if(best.n_movies = 1, best.movie_id, NULL) AS movie_id,
    concat(
        coalesce(visitor.title_cell, visitor.id_cell, visitor.imdb_id_cell),
        if(title_year(visitor.title_cell) IS NULL, ' (' || visitor.year || ')', ''),
        if(best.n_movies > 1, ' - fits ' || best.n_movies || ' movies', '')
    ) AS label
FROM visitor
LEFT JOIN best ON visitor.place = best.place
