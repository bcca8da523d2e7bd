-- The neighbourhood's predictions, also for movies that miss the shortlist. One row per (user_id, movie_id).
{{ config(has=['predicted_rating', 'support']) }}
SELECT user_id, movie_id, predicted_rating, support FROM {{ ref('neighbourhood/opinions') }}
