-- Which movies make the lists. One row per (user_id, movie_id).
-- A large job finds these from the score alone, and works out predictions and reasons for them only.
{% from 'serve/pool.jinja' import reranks with context %}
{{ config(pays=step('scores').config.get('two_pass') and depth <= 20 and not reranks, array={'by': 'movie_id', 'sums': 2}) }}
SELECT user_id, movie_id FROM {{ ref('picks', plan=plan.using(score_only=true)) }}
