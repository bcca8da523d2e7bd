-- Each tier's best movies among those that may be listed; ties by id. One row per (user_id, movie_id, tier).
{% from 'serve/pool.jinja' import chain, pool, reranks with context %}
{% set offered = ref('eligible', of=ref('offers')) %}
{{ config(top={'of': offered, 'per': ['user_id', 'tier'], 'by': 'score', 'k': none if reranks else depth}) }}
SELECT
    *,
    row_number() OVER (
        PARTITION BY user_id{% if chain | length > 1 %}, tier{% endif %}

        ORDER BY score DESC, {% if step('scores').has('tie_rank') %}tie_rank, {% endif %}movie_id
    ) AS place
FROM {{ offered }}
QUALIFY place <= {{ pool }}
