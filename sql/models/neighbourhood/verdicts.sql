-- The community's ratings, as a user's neighbours pass them on. One row per rating.
{% from 'shared/scale.jinja' import liking with context %}
{% set on = {'true': 'user', 'baseline': 'baseline'}.get(centre) %}
{{ config(inline=true) }}
SELECT user_id, movie_id, rating, {{ liking('rating') }} AS liking, rating{% if on %} - centre{% endif %} AS deviation
FROM {{ ref('centred', of=ref('ratings'), who='ratings', on=on) if on else ref('ratings') }}
