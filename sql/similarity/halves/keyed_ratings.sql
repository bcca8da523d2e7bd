-- The ratings, with numbers in place of the ids that are compared. One row per rating.
{% from 'similarity/axis.jinja' import subject, through with context %}
SELECT numbered.number AS {{ subject }}, given.{{ through }}, given.rating, given.rated_at
FROM {{ ref('ratings') }} AS given
INNER JOIN {{ ref('keys') }} AS numbered ON given.{{ subject }} = numbered.id
ORDER BY numbered.number
