-- The neighbours that are used: the closest candidates, ties by id. One row per pair.
{% from 'similarity/axis.jinja' import subject with context %}
{% from 'models/neighbourhood/limit.jinja' import limit with context %}
{% set offered = ref('closest_per_movie' if k_per_movie and axis == 'user' else 'candidates') %}
{{ config(top={'of': offered, 'per': [subject], 'by': 'closeness', 'k': limit}) }}
SELECT {{ subject }}, neighbour_id, similarity, overlap, weight, closeness
FROM {{ offered }}
{% if limit %}
QUALIFY row_number() OVER (PARTITION BY {{ subject }} ORDER BY closeness DESC, neighbour_id) <= {{ limit }}
{% endif %}
