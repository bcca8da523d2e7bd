-- How many bits DuckDB needs to tell the ids of `column` apart in an array, in blocks of `block`. One row.
{% set types = {'user_id': user_type, 'movie_id': movie_type} %}
{% if types[column] == types[block] == 'BIGINT' %}
SELECT coalesce(ceil(log2(max({{ column | name }})::DOUBLE - min({{ column | name }}) + 2)), 64)::BIGINT AS bits
FROM {{ ref('ratings') }}
{% else %}
SELECT 64 AS bits -- Text never fits.
{% endif %}
