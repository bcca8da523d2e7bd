-- All that is known of each movie or user: those that a file lists, and those with a rating.
-- One row per id. In each column, the last file that has a value counts.
WITH parts AS (
    {% for part in parts %}
    SELECT * FROM {{ part }}
    UNION ALL BY NAME
    {% endfor %}
    SELECT {{ id | name }}::VARCHAR AS load_key, 0 AS load_rank, TRUE AS load_listed
    FROM (SELECT DISTINCT {{ id | name }} FROM main.ratings)
),

latest AS (
    SELECT
        load_key,
        bool_or(load_listed) AS load_listed,
        arg_max(COLUMNS(* EXCLUDE (load_key, load_listed)), load_rank)
    FROM parts
    GROUP BY load_key
)

SELECT load_key::{{ type | sql }} AS {{ id | name }}, * EXCLUDE (load_key, load_listed, load_rank)
FROM latest
WHERE load_listed AND load_key <> ''
