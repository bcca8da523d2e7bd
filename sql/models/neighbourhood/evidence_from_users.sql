-- The neighbours' ratings. One row per (user_id, movie_id, neighbour).
{% from 'shared/scale.jinja' import liking with context %}
{% set few = k and k_among == 'all' %}
{% set on = {'true': 'user', 'baseline': 'baseline'}.get(centre) %}
{% set given = ref('centred', of=ref('ratings'), who='ratings', on=on) if on else ref('ratings') %}
{{ config(cost={'neighbours': k} if few else {'pairs': 1000000000} if bound('pairs') else {'community': 1}) }}
SELECT
    near.user_id,
    theirs.movie_id,
    near.neighbour_id AS via_id,
    near.weight,
    near.closeness,
    theirs.rating,
    {{ liking('theirs.rating') }} AS liking,
    theirs.rating{% if on %} - theirs.centre{% endif %} AS deviation
{% if bound('pairs') and not few %}
FROM (
    SELECT wanted.user_id AS asked_by, raters.*
    FROM {{ given }} AS raters
    INNER JOIN {{ ref('targets') }} AS wanted ON raters.movie_id = wanted.movie_id
    OFFSET 0 -- Keeps this join first: it is far smaller than neighbours times targets.
) AS theirs
INNER JOIN {{ ref('neighbours') }} AS near ON theirs.asked_by = near.user_id AND theirs.user_id = near.neighbour_id
{% else %}
FROM {{ given }} AS theirs
INNER JOIN {{ ref('neighbours') }} AS near ON theirs.user_id = near.neighbour_id
{% endif %}
