-- The user's residuals on a movie's neighbours. One row per (user_id, movie_id, rated neighbour).
{{ config(inline=true, cost={'links': k + factors}) }}
SELECT mine.user_id, near.movie_id, mine.movie_id AS via_id, mine.rating, mine.residual, mine.tie_break, near.weight
FROM {{ ref('residuals', of=ref('preferences')) }} AS mine
INNER JOIN {{ ref('neighbours') }} AS near ON mine.movie_id = near.neighbour_id
{% if bound('pairs') %}
SEMI JOIN {{ ref('targets') }} AS wanted ON mine.user_id = wanted.user_id AND near.movie_id = wanted.movie_id
{% endif %}
