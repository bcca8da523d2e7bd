-- Inverse frequency: the weight of what a pair has in common. Both sides carry the factor, hence twice its power.
{% from 'similarity/axis.jinja' import through with context %}
{% from 'shared/scale.jinja' import power with context %}
SELECT {{ through }}, {{ power('ln(size / n_ratings)', 2 * iuf) }} AS weight
FROM {{ ref('movie_totals') if axis == 'user' else ref('user_totals', who='ratings') }}
CROSS JOIN (SELECT count(*) AS size FROM {{ ref('user_totals', who='ratings') if axis == 'user' else ref('movie_totals') }}) AS everyone
