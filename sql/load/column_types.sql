-- The type of each further column of a movies or users file: text, unless a type keeps every value as it is.
-- One row.
SELECT
    {% for column in columns %}
    CASE
        WHEN count({{ column }}) = 0 THEN 'VARCHAR'
        WHEN count({{ column }}) = count(load_integer({{ column }})) THEN 'BIGINT'
        WHEN bool_and(regexp_full_match({{ column }}, '-?(0|[1-9]\d{0,14})(\.\d+)?')) THEN 'DOUBLE'
        WHEN bool_and(lower({{ column }}) IN ('true', 'false')) THEN 'BOOLEAN'
        WHEN count({{ column }}) = count(*) FILTER (try_cast({{ column }} AS DATE)::VARCHAR = {{ column }}) THEN 'DATE'
        ELSE 'VARCHAR'
    END{{ ('' if loop.last else ',') | sql }}
    {% endfor %}
FROM (SELECT nullif(load_clean(COLUMNS('^c\d+$')), '') FROM ({{ rows }}) AS filled)
