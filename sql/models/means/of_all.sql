-- The mean of all ratings. One row per (user_id, movie_id).
SELECT user_id, movie_id, mean_rating AS predicted_rating
FROM {{ ref('targets') }}
CROSS JOIN {{ ref('global_mean') }}
