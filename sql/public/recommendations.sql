-- Each user's list from the default model. One row per (user_id, rank).
-- The rows are those stored by `recsys build`, or live ones for a user whose ratings have changed since.
{% from 'serve/columns.jinja' import list_columns %}
{% set live = ref('serve/lists', plan=plan.using(bind={'people': ref('serve/live_users')}) if has_lists else plan) %}
{% set lists = ref('serve/joined_lists', first=ref('serve/stored_lists'), second=live) if has_lists else live %}
{{ config(name='served', guard=list_columns, or_else='run `recsys build`', live=live, everyone=ref('serve/lists')) }}
SELECT * FROM {{ ref('serve/titled', of=lists) }}
