-- The source's rows, with ids as text and ratings and times as numbers. One row per row that is not empty.
-- `types` has Spark's type of each column. Only the order of times matters, so their unit does not.
{% macro text(column) -%}
nullif(trim({{ column | name }}::VARCHAR), '')
{%- endmacro %}
{% macro id(column) -%}
{% if types[column].startswith(('float', 'double', 'decimal')) -%}
coalesce(if({{ column | name }} % 1 = 0, try_cast({{ column | name }} AS BIGINT), NULL)::VARCHAR, nullif({{ text(column) }}, 'NaN'))
{%- else -%}
{{ text(column) }}
{%- endif %}
{%- endmacro %}
SELECT *
FROM (
    SELECT
        {{ id('user') }} AS user_id,
        {{ id('movie') }} AS movie_id,
        {% if value %}
        CASE
            {% for marker in unrated %}
            WHEN lower({{ text(value) }}) = lower({{ marker }}) OR try_cast({{ value | name }} AS DOUBLE) = try_cast({{ marker }} AS DOUBLE) THEN NULL
            {% endfor %}
            WHEN lower({{ text(value) }}) <> 'nan' THEN {{ text(value) }}
        END AS rating_cell,
        {% else %}
        '1' AS rating_cell,
        {% endif %}
        {% if value and types[value] == 'boolean' %}
        if(rating_cell IS NULL, NULL, {{ value | name }}::DOUBLE) AS rating,
        {% elif is_count %}
        try_cast(rating_cell AS DOUBLE) AS rating,
        {% else %}
        try_cast(replace(rating_cell, ',', '.') AS DOUBLE) AS rating,
        {% endif %}
        {% if 'date' in types %}
        nullif({{ text('date') }}, 'NaN') AS date_cell,
        {% else %}
        NULL::VARCHAR AS date_cell,
        {% endif %}
        coalesce(try_cast(date_cell AS DOUBLE), epoch(try_cast(date_cell AS TIMESTAMPTZ))) AS rated_at
    FROM source_rows
) AS parsed
WHERE user_id IS NOT NULL OR movie_id IS NOT NULL
