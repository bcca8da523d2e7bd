-- What each of the user's ratings says for a movie. One row per (user_id, movie_id, rated movie).
{% from 'shared/scale.jinja' import power with context %}
{{ config(inline=true, cost={'links': k}) }}
SELECT mine.user_id, link.movie_id, mine.movie_id AS via_id, mine.rating, mine.tie_break, mine.strength * link.weight AS vote
FROM (SELECT *, {{ power('liking', liking_power) }} * recency AS strength FROM {{ ref('preferences') }}) AS mine
INNER JOIN {{ ref('weights') }} AS link ON mine.movie_id = link.rated_id
