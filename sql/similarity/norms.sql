-- The size of each vector over all of its ratings. One row per user or movie.
{% from 'similarity/axis.jinja' import subject, weighted with context %}
{{ config(name=('' if who == 'ratings' else 'profile_') ~ 'norms') }}
SELECT {{ subject }}, count(*) AS n_ratings, sum({% if weighted %}weight * {% endif %}value * value) AS squares
FROM {{ ref('weighted_vectors' if weighted else 'vectors', who=who) }}
GROUP BY {{ subject }}
