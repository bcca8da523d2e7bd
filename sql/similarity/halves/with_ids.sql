-- The pairs of the table `found`, with ids again in place of the numbers. One row per pair.
{% from 'similarity/axis.jinja' import subject with context %}
SELECT pairs.* REPLACE (mine.id AS {{ subject }}, theirs.id AS neighbour_id)
FROM {{ found }} AS pairs
INNER JOIN {{ ref('keys') }} AS mine ON pairs.{{ subject }} = mine.number
INNER JOIN {{ ref('keys') }} AS theirs ON pairs.neighbour_id = theirs.number
{% if axis == 'user' and bound('people') %}
WHERE mine.id IN (SELECT chosen.user_id FROM {{ source('people') }} AS chosen)
{% endif %}
