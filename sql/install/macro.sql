-- A public macro, which passes its arguments on to a hidden one. The hidden name is unique to the file, so under
-- ATTACH without USE a call fails instead of reading the caller's tables.
-- Copies of the file share that name; the sequence lets `confusable.sql` notice them quickly.
-- The hidden macro gets its body last: DuckDB refuses a macro that can see a column named like a parameter.
{% set parameters = required + optional | list %}
{% set inner %}{% for parameter in parameters %}arg_{{ parameter | sql }}{% if not loop.last %}, {% endif %}{% endfor %}{% endset %}
CREATE SEQUENCE IF NOT EXISTS {{ hidden }};
CREATE OR REPLACE MACRO {{ hidden }}({{ inner }}) AS TABLE SELECT 1 AS placeholder;

CREATE OR REPLACE MACRO {{ name | name }}(
    {{ required | join(', ') | sql }}{% for parameter, default in optional.items() %}, {{ parameter | sql }} := {{ default }}{% endfor %}

) AS TABLE
SELECT * FROM {{ hidden }}({{ parameters | join(', ') | sql }});

CREATE OR REPLACE MACRO {{ hidden }}({{ inner }}) AS TABLE
{% set steps, _, answer = query.rpartition(';') %}
{% set before, found, after = answer.partition('recsys_steps') %}
{{ before | sql }}{% if found %}(
{{ steps | sql }}
){% endif %}{{ after | sql }}
