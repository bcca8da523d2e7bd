-- One row per user who has a rating.
{{ config(name='user_totals' if who == 'ratings' else 'profile_totals') }}
SELECT user_id, count(*) AS n_ratings, avg(rating) AS avg_rating
FROM {{ ref(who) }}
GROUP BY user_id
