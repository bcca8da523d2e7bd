-- The ratings that count for a movie, and what each adds to its vote. One row per (user_id, movie_id, via_id).
{% from 'shared/scale.jinja' import power with context %}
SELECT
    *,
    closeness * {{ power('liking', vote_power) }} AS vote,
    {% if negative == 'score' %}greatest(weight, 0){% else %}weight{% endif %} AS predictive_weight
FROM {{ ref('evidence_from_' ~ axis ~ 's') }}
{% if k and k_among == 'raters' %}
{{ config(top={'of': ref('evidence_from_' ~ axis ~ 's'), 'per': ['user_id', 'movie_id'], 'by': 'closeness', 'k': k}) }}
QUALIFY row_number() OVER (PARTITION BY user_id, movie_id ORDER BY closeness DESC, via_id) <= {{ k }}
{% endif %}
