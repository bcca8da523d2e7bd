-- The neighbours' ratings, or only the `chosen` ones. One row per (user_id, movie_id, neighbour).
{% from 'shared/scale.jinja' import liking with context %}
{% set few = k and k_among == 'all' %}
{% if bound('pairs') %}
{{ config(cost={'per_pair': k} if few else {'pairs': 1000000000}) }}
{% else %}
{{ config(cost={'neighbours': k} if few else {'community': 1}) }}
{% endif %}
SELECT
    near.user_id,
    theirs.movie_id,
    near.neighbour_id AS via_id,
    near.weight,
    near.closeness,
    theirs.rating,
    {# For one user, working it out after the join is quicker: few ratings are left. #}
    {% if score_only is defined %}theirs.liking{% else %}{{ liking('theirs.rating') }} AS liking{% endif %},
    theirs.deviation
{% if chosen is defined %}
FROM {{ ref('verdicts') }} AS theirs
INNER JOIN {{ chosen }} AS near ON theirs.user_id = near.neighbour_id AND theirs.movie_id = near.movie_id
{% elif not bound('pairs') %}
FROM {{ ref('verdicts') }} AS theirs
INNER JOIN {{ ref('neighbours') }} AS near ON theirs.user_id = near.neighbour_id
{% elif few %}
FROM {{ ref('verdicts') }} AS theirs
INNER JOIN (
    SELECT used.*, wanted.movie_id
    FROM {{ ref('neighbours') }} AS used
    INNER JOIN {{ ref('targets') }} AS wanted ON used.user_id = wanted.user_id
) AS near ON theirs.user_id = near.neighbour_id AND theirs.movie_id = near.movie_id
{% else %}
FROM (
    SELECT wanted.user_id AS asked_by, raters.*
    FROM {{ ref('verdicts') }} AS raters
    INNER JOIN {{ ref('targets') }} AS wanted ON raters.movie_id = wanted.movie_id
    OFFSET 0 -- Keeps this join first: it is far smaller than neighbours times targets.
) AS theirs
INNER JOIN {{ ref('neighbours') }} AS near ON theirs.asked_by = near.user_id AND theirs.user_id = near.neighbour_id
{% endif %}
