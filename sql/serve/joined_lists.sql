-- Two sets of lists as one: for a user in both, the second replaces the first. One row per (user_id, rank).
SELECT * FROM {{ first }}
{% if replaced is defined %}
WHERE user_id NOT IN (SELECT redone.user_id FROM {{ replaced }} AS redone)
{% endif %}
UNION ALL
SELECT * FROM {{ second }}
