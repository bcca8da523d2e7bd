-- The one relation that feeds the tables. One row per rating read, in the order read.
CREATE OR REPLACE TEMP TABLE load_staged (
    user_number BIGINT,
    user_text VARCHAR,
    movie_number BIGINT,
    movie_text VARCHAR,
    rating DOUBLE,
    rated_at TIMESTAMP,
    is_refused BOOLEAN
);

{% if keep_ratings %}
INSERT INTO load_staged
SELECT
    {% for id, type in [('user_id', user_type), ('movie_id', movie_type)] %}
    {% if type == 'BIGINT' %}
    {{ id | name }} AS {{ (id ~ '_number') | name }},
    NULL AS {{ (id ~ '_text') | name }},
    {% else %}
    load_integer({{ id | name }}) AS {{ (id ~ '_number') | name }},
    if(load_is_integer({{ id | name }}), NULL, {{ id | name }}) AS {{ (id ~ '_text') | name }},
    {% endif %}
    {% endfor %}
    rating,
    rated_at,
    FALSE AS is_refused
FROM main.ratings;
{% endif %}
