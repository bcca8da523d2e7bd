-- One list per user: the model's picks, then what the fallbacks add. One row per (user_id, rank).
{% from 'serve/pool.jinja' import chain, reranks with context %}
{% set picks = ref('reranked' if reranks else 'picks') %}
{% if chain | length == 1 %}
SELECT *, place AS rank FROM {{ picks }} WHERE place <= {{ depth }}
{% else %}
SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY tier, place) AS rank
FROM (
    SELECT * FROM {{ picks }}
    QUALIFY tier = min(tier) OVER (PARTITION BY user_id, movie_id)
) AS once_each
QUALIFY rank <= {{ depth }}
{% endif %}
