-- The catalogue as it stands, less the rows that hold only an id. One row per movie.
WITH named AS (
    SELECT movie_genres.movie_id, list(genres.name) AS load_genres
    FROM main.movie_genres
    INNER JOIN main.genres ON movie_genres.genre_id = genres.genre_id
    GROUP BY movie_genres.movie_id
),

described AS (
    SELECT *, concat(*COLUMNS(* EXCLUDE (movie_id))) AS load_text FROM main.movies
)

SELECT
    described.* EXCLUDE (movie_id, load_text),
    named.load_genres,
    described.movie_id::VARCHAR AS load_key,
    0 AS load_rank,
    TRUE AS load_listed
FROM described
LEFT JOIN named ON described.movie_id = named.movie_id
WHERE described.load_text <> '' OR named.load_genres IS NOT NULL
