-- The stored part of `recommendations`, which is quicker to ask than the whole. One row per (user_id, rank).
{% if has_lists %}
SELECT * FROM {{ ref('serve/titled', of=ref('serve/stored_lists')) }}
{% endif %}
