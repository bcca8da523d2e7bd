-- One row per (movie_id, genre_id).
{{ config(inline=true) }}
SELECT movie_id, genre_id FROM {{ source('movie_genres') }}
