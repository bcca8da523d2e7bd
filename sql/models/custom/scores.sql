-- The rows of a user's own template, which gives a score, a predicted rating or both. One row per (user_id, movie_id).
{{ config(has=['predicted_rating'], reason='chosen by ' ~ model.name, rest='your template') }}
SELECT
    user_id,
    movie_id,
    max(coalesce(score, predicted_rating)) FILTER (isfinite(coalesce(score, predicted_rating))) AS score,
    max(predicted_rating) FILTER (isfinite(predicted_rating)) AS predicted_rating
FROM {{ ref('own_rows') }}
WHERE user_id IN (SELECT served.user_id FROM {{ ref('people') }} AS served)
GROUP BY user_id, movie_id
