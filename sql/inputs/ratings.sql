-- The community's ratings: what models learn from. One row per (user_id, movie_id); unrated rows are left out.
{{ config(inline=true) }}
SELECT user_id, movie_id, rating, rated_at
FROM {{ source('ratings') }}
WHERE rating IS NOT NULL
