-- The neighbours that this model's lists and predictions come from. One row per pair.
{% if axis is defined %}
{{ config(guard=[axis ~ '_id', 'neighbour_id', 'similarity', 'overlap', 'closeness']) }}
SELECT {{ (axis ~ '_id') | sql }}, neighbour_id, similarity, overlap, closeness FROM {{ ref('neighbourhood/neighbours') }}
{% endif %}
