-- Each rating's part in the user's mood, which moves all of their predictions. One row per (user_id, movie_id).
-- These residuals are not shared with nearby.sql: a filter on user_id would not get below a step that both read.
SELECT user_id, movie_id, share * residual AS mood
FROM {{ ref('residuals', of=ref('recent')) }}
