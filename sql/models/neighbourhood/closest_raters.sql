-- Of the neighbours with a rating for a movie, the k closest; ties by id. One row per (user_id, movie_id, neighbour_id).
{% set offered = ref('evidence_from_' ~ axis ~ 's') %}
{{ config(top={'of': offered, 'per': ['user_id', 'movie_id'], 'by': 'closeness', 'k': k}) }}
{% if not (amplification or overlap_power or (half_life and axis == 'movie')) and (user_type if axis == 'user' else movie_type) == 'BIGINT' %}
{{ config(packed={'if': 'models/neighbourhood/small_ids', 'then': 'models/neighbourhood/packed_closest_raters'}) }}
{% endif %}
SELECT user_id, movie_id, via_id AS neighbour_id, weight, closeness
FROM {{ offered }}
QUALIFY row_number() OVER (PARTITION BY user_id, movie_id ORDER BY closeness DESC, via_id) <= {{ k }}
