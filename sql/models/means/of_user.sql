-- The user's mean. One row per (user_id, movie_id) whose user has a rating.
SELECT user_id, movie_id, centre AS predicted_rating
FROM {{ ref('centred', of=ref('targets'), who='profiles', on='user') }}
