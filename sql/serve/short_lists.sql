-- The users whose list is shorter than asked for. One row per user.
{{ config(gathers=true) }}
SELECT user_id FROM {{ ref('people') }}
EXCEPT
SELECT user_id FROM {{ of }} WHERE rank = {{ depth }}
