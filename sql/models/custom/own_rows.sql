-- A user's own template. It reads `ratings` and `profiles`, by those names or through ref().
-- COLUMNS fails unless it has at least one of the two.
{{ config(cost={'pairs': 1000000000, 'movies': 1}, reads=[ref('ratings'), ref('profiles')]) }}
SELECT * FROM (
{% for input in ('ratings', 'profiles') if ref(input).name != input %}
    {{ ('WITH' if loop.first else ',') | sql }} {{ input | sql }} AS NOT MATERIALIZED (SELECT * FROM {{ ref(input) }})
{% endfor %}
    SELECT user_id, movie_id, COLUMNS('(?i)^(score|predicted_rating)$') FROM (
{{ own() }}
    ) AS written
) AS given
UNION ALL BY NAME
SELECT NULL::DOUBLE AS score, NULL::DOUBLE AS predicted_rating WHERE FALSE
