-- The votes, each with its predicted rating. One row per (user_id, movie_id).
{% set on = {'true': axis, 'baseline': 'baseline'}.get(centre) %}
SELECT *, {% if on %}centre + {% endif %}deviation AS predicted_rating
FROM {{ ref('centred', of=ref('votes'), who='profiles', on=on) if on else ref('votes') }}
