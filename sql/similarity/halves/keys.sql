-- The users (or movies) numbered from 1, those with the fewest ratings first. One row per id.
-- Any ids then fit an array, and the sums that are updated most often lie close together in it.
{% from 'similarity/axis.jinja' import subject with context %}
SELECT {{ subject }} AS id, row_number() OVER (ORDER BY n_ratings, {{ subject }}) AS number
FROM {{ ref('user_totals', who='ratings') if axis == 'user' else ref('movie_totals') }}
