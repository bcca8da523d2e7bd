-- The default model's live lists without fallbacks, which are quicker to ask. One row per (user_id, rank).
{% from 'serve/columns.jinja' import list_columns %}
{{ config(guard=list_columns) }}
SELECT * FROM {{ ref('serve/titled', of=ref('serve/lists', plan=plan.using(tiers='own'))) }}
