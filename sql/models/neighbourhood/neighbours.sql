-- The neighbours that lists and predictions are made from. One row per pair.
{% from 'similarity/axis.jinja' import subject with context %}
{# Movies' neighbours are the same for every user, so they are stored. #}
{{ config(stored=axis == 'movie', staged=axis == 'user' and k and k_among == 'all') }}
SELECT
    {{ subject }},
    neighbour_id,
    similarity,
    overlap,
    weight,
    {% if axis == 'user' and k and k_among == 'all' %}
    -- Relative to the user's closest neighbour, so that votes are of the same size for everyone.
    closeness / max(abs(closeness)) OVER (PARTITION BY user_id) AS closeness
    {% else %}
    closeness
    {% endif %}
FROM {{ ref('closest') }}
