-- A block's pairs, and those with an earlier block once more, turned round. One row per pair.
-- With a `k`, a pair is left out once k closer ones are known: from this block, or from earlier ones (see floors.sql).
{% from 'similarity/axis.jinja' import subject with context %}
{% set pairs = ref('neighbourhood/candidates') %}
SELECT pairs.*
FROM {{ pairs }} AS pairs
{% if k %}
INNER JOIN (SELECT {{ subject }}, max(closeness, {{ k }})[-1] AS lowest FROM {{ pairs }} GROUP BY ALL) AS cut USING ({{ subject }})
WHERE pairs.closeness - cut.lowest >= 0
{% endif %}
UNION ALL
SELECT pairs.* REPLACE (pairs.neighbour_id AS {{ subject }}, pairs.{{ subject }} AS neighbour_id)
FROM {{ pairs }} AS pairs
{% if k %}
LEFT JOIN temp.main.floors AS cut ON pairs.neighbour_id = cut.id
{% endif %}
WHERE {% if k %}coalesce(pairs.closeness >= cut.lowest, TRUE) AND {% endif %}pairs.neighbour_id < getvariable('first_id')
