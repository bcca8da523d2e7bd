-- Each tier's best movies among those that may be listed; ties by id. One row per (user_id, movie_id, tier).
{% from 'serve/pool.jinja' import chain, pool with context %}
SELECT
    *,
    row_number() OVER (
        PARTITION BY user_id{% if chain | length > 1 %}, tier{% endif %}

        ORDER BY score DESC, {% if step('scores').has('tie_rank') %}tie_rank, {% endif %}movie_id
    ) AS place
FROM {{ ref('eligible', of=ref('offers')) }}
QUALIFY place <= {{ pool }}
