-- How alike two users (or movies) are by this model's measure, computed live. One row per pair where it is defined.
{% if axis is defined %}
{{ config(guard=[axis ~ '_id', 'neighbour_id', 'similarity', 'overlap']) }}
SELECT {{ (axis ~ '_id') | sql }}, neighbour_id, similarity, overlap
FROM {{ ref('similarity/similarity') }}
WHERE similarity IS NOT NULL
{% endif %}
