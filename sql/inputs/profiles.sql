-- The ratings of the people being served. One row per (user_id, movie_id).
{{ config(inline=true) }}
SELECT user_id, movie_id, rating, rated_at
FROM {{ ref('seen') }}
WHERE rating IS NOT NULL
