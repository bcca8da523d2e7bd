-- The values that are compared. One row per rating.
{% from 'shared/scale.jinja' import liking with context %}
{% set on = {'user_centred': 'user', 'movie_centred': 'movie', 'residual': 'baseline'}.get(compare) %}
{% set timed = half_life and who == 'profiles' %}
{% set given = ref('preferences') if timed else ref(who) %}
{{ config(inline=true, name=('' if who == 'ratings' else 'profile_') ~ compare ~ '_values') }}
SELECT
    user_id,
    movie_id,
    {% if timed %}
    recency,
    {% endif %}
    {% if on %}rating - centre{% elif compare == 'liking' %}{{ liking('rating') }}{% elif compare == 'seen' %}1{% else %}rating{% endif %} AS value
FROM {{ ref('centred', of=given, who=who, on=on) if on else given }}
