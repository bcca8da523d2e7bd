-- The scores of the model (tier 1) and of its fallbacks. One row per (user_id, movie_id, tier).
-- Rounded to 9 decimals, so that the order in which threads add things up cannot decide a ranking.
{% from 'serve/pool.jinja' import chain with context %}
{% from 'shared/scale.jinja' import rounded %}
{% for link in chain %}
{% set scores = step('scores', model=link) %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT
    user_id,
    movie_id,
    {{ loop.index }} AS tier,
    {{ rounded('score') }} AS score,
    {% for column, type in [('predicted_rating', 'DOUBLE'), ('support', 'BIGINT'), ('because_id', movie_type)] %}
    {{ (column if scores.has(column) and score_only is undefined else 'NULL') | sql }}::{{ type | sql }} AS {{ column | sql }},
    {% endfor %}
    {{ ('tie_rank' if scores.has('tie_rank') else '0') | sql }} AS tie_rank
FROM {{ scores }}
WHERE score IS NOT NULL
{% endfor %}
