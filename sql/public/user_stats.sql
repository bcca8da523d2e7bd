-- How much and how well each user rates. One row per user.
{{ config(about={
    'n_ratings': 'How many ratings the user has given',
    'n_unrated': 'How many movies the user has seen without rating them',
    'first_rated_at': "When the user's first rating was given (UTC), if known",
    'last_rated_at': "When the user's latest rating was given (UTC), if known",
}) }}
SELECT
    everyone.user_id,
    count(history.rating) AS n_ratings,
    round(avg(history.rating), 9) AS avg_rating,
    count(history.movie_id) - count(history.rating) AS n_unrated,
    min(history.rated_at) FILTER (history.rating IS NOT NULL) AS first_rated_at,
    max(history.rated_at) FILTER (history.rating IS NOT NULL) AS last_rated_at
FROM {{ ref('people') }} AS everyone
LEFT JOIN {{ ref('seen') }} AS history ON everyone.user_id = history.user_id
GROUP BY everyone.user_id
ORDER BY everyone.user_id
