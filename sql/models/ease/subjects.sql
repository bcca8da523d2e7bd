-- The cells, cut into blocks of movies when they are paired up. One row per (user_id, movie_id).
{{ config(inline=true, slice='movie_id') }}
SELECT user_id, movie_id, place, x FROM {{ ref('cells') }}
