-- Each user's list from this model, computed live. One row per (user_id, rank).
{% from 'serve/columns.jinja' import list_columns %}
{{ config(guard=list_columns, or_else='run `recsys build` and read the view recommendations') }}
SELECT * FROM {{ ref('serve/titled', of=ref('serve/lists')) }}
