-- The ratings that count for a movie, and what each adds to its vote. One row per (user_id, movie_id, via_id).
{% from 'shared/scale.jinja' import power with context %}
{% set source = 'evidence_from_' ~ axis ~ 's' %}
SELECT
    *,
    closeness * {{ power('liking', vote_power) }} AS vote,
    {% if negative == 'score' %}greatest(weight, 0){% else %}weight{% endif %} AS predictive_weight
FROM {{ ref(source, chosen=ref('closest_raters')) if k and k_among == 'raters' else ref(source) }}
