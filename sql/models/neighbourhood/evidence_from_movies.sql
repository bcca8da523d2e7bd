-- The user's own ratings of a movie's neighbours, or only the `chosen` ones. One row per (user_id, movie_id, rated movie).
{% set on = {'true': 'movie', 'baseline': 'baseline'}.get(centre) %}
{% from 'models/neighbourhood/limit.jinja' import limit with context %}
{# With k_per_movie a rated movie points to its neighbours; otherwise the target has rated movies as its neighbours. #}
{% set rated, target = (['movie_id', 'neighbour_id'] if k_per_movie and chosen is undefined else ['neighbour_id', 'movie_id']) | map('sql') %}
{% set aged = (' * mine.recency' if half_life and chosen is undefined else '') | sql %}
{# Going from the pairs to the user's ratings is the shorter way if neighbours are many, or the pairs just a list's. #}
{% set from_pairs = bound('pairs') and (not limit or is_picked is defined) %}
{{ config(cost={'per_pair': limit or 20} if from_pairs else {'links': limit or 1000000000}) }}
SELECT
    mine.user_id,
    near.{{ target }} AS movie_id,
    mine.movie_id AS via_id,
    near.weight{{ aged }} AS weight,
    near.closeness{{ aged }} AS closeness,
    mine.rating,
    mine.liking,
    mine.rating{% if on %} - mine.centre{% endif %} AS deviation,
    mine.tie_break
FROM {{ ref('centred', of=ref('preferences'), who='profiles', on=on) if on else ref('preferences') }} AS mine
{% if chosen is defined %}
INNER JOIN {{ chosen }} AS near ON mine.user_id = near.user_id AND mine.movie_id = near.neighbour_id
{% elif from_pairs %}
INNER JOIN {{ ref('targets') }} AS wanted ON mine.user_id = wanted.user_id
INNER JOIN {{ ref('neighbours') }} AS near ON wanted.movie_id = near.{{ target }} AND mine.movie_id = near.{{ rated }}
{% else %}
INNER JOIN {{ ref('neighbours') }} AS near ON mine.movie_id = near.{{ rated }}
{% if bound('pairs') %}
SEMI JOIN {{ ref('targets') }} AS wanted ON mine.user_id = wanted.user_id AND near.{{ target }} = wanted.movie_id
{% endif %}
{% endif %}
