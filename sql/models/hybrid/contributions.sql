-- What each neighbour adds to the vote. One row per (user_id, movie_id, via).
{{ config(rest='genre affinity, predicted rating and average rating') }}
SELECT * FROM {{ ref('neighbourhood/contributions') }}
