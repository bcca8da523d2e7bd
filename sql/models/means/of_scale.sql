-- The midpoint of the scale. One row per (user_id, movie_id).
SELECT user_id, movie_id, {{ (scale.low + scale.high) / 2 }}::DOUBLE AS predicted_rating
FROM {{ ref('targets') }}
