-- The people being served, with or without ratings. One row per user.
{{ config(slice='user_id') }}
{% if bound('people') %}
SELECT user_id FROM {{ source('people') }}
{% else %}
SELECT user_id FROM {{ source('users') }}
UNION
SELECT user_id FROM {{ source('profiles') }}
{% endif %}
