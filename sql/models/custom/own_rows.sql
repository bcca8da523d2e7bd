-- A user's own template. It reads `ratings` and `profiles`, by those names or through ref().
{{ config(cost={'pairs': 1000000000, 'movies': 1}, reads=[ref('ratings'), ref('profiles')]) }}
SELECT * FROM (
{% for input in ('ratings', 'profiles') if ref(input).name != input %}
    {{ ('WITH' if loop.first else ',') | sql }} {{ input | sql }} AS NOT MATERIALIZED (SELECT * FROM {{ ref(input) }})
{% endfor %}
    SELECT * FROM (
{{ own() }}
    ) AS written
) AS given
UNION ALL BY NAME
SELECT NULL::DOUBLE AS score, NULL::DOUBLE AS predicted_rating WHERE FALSE
