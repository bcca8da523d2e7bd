-- The sum of the votes. One row per (user_id, movie_id) where it is above 0; the fallbacks rank the rest.
{{ config(has=['support', 'because_id']) }}
SELECT user_id, movie_id, sum(vote) AS score, count(*) AS support, arg_max(via_id, vote - tie_break) AS because_id
FROM {{ ref('evidence') }}
GROUP BY user_id, movie_id
HAVING round(score, 9) > 0
