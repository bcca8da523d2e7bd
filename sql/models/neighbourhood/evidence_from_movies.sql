-- The user's own ratings of a movie's neighbours. One row per (user_id, movie_id, rated movie).
{% set on = {'true': 'movie', 'baseline': 'baseline'}.get(centre) %}
{% set limit = k_per_movie or (k if k_among == 'all' else 0) %}
{# With k_per_movie a rated movie points to its neighbours; otherwise the target has rated movies as its neighbours. #}
{% set rated = 'movie_id' if k_per_movie else 'neighbour_id' %}
{{ config(cost={'links': limit or (100 if bound('pairs') else 1000000000)}) }}
SELECT
    mine.user_id,
    {% if k_per_movie %}near.neighbour_id AS movie_id{% else %}near.movie_id{% endif %},
    mine.movie_id AS via_id,
    near.weight{% if half_life %} * mine.recency{% endif %} AS weight,
    near.closeness{% if half_life %} * mine.recency{% endif %} AS closeness,
    mine.rating,
    mine.liking,
    mine.rating{% if on %} - mine.centre{% endif %} AS deviation,
    mine.tie_break
FROM {{ ref('centred', of=ref('preferences'), who='profiles', on=on) if on else ref('preferences') }} AS mine
{% if bound('pairs') and not limit %}
INNER JOIN {{ ref('targets') }} AS wanted ON mine.user_id = wanted.user_id
INNER JOIN {{ ref('neighbours') }} AS near ON wanted.movie_id = near.movie_id AND mine.movie_id = near.neighbour_id
{% else %}
INNER JOIN {{ ref('neighbours') }} AS near ON mine.movie_id = near.{{ rated | sql }}
{% endif %}
