-- How much data there is, and how it is spread. One row per statistic.
-- Sparsity is the share of empty cells in the matrix of the users and movies that have a rating.
{% set raters, rated = ref('user_totals', who='ratings'), ref('movie_totals') %}
{% set rows = [
    ('size', 'ratings', 'n_ratings', 'NULL'),
    ('size', 'seen but unrated', 'n_unrated', 'NULL'),
    ('size', 'users', 'n_users', 'NULL'),
    ('size', 'movies', 'n_movies', 'NULL'),
    ('size', 'users with a rating', 'n_raters', 'NULL'),
    ('size', 'movies with a rating', 'n_rated', 'NULL'),
    ('size', 'sparsity', 'NULL', '1 - n_ratings / nullif(n_raters * n_rated, 0)'),
    ('ratings per user', 'fewest', 'user_fewest', 'NULL'),
    ('ratings per user', 'median', 'NULL', 'user_median'),
    ('ratings per user', 'most', 'user_most', 'NULL'),
    ('ratings per movie', 'fewest', 'movie_fewest', 'NULL'),
    ('ratings per movie', 'median', 'NULL', 'movie_median'),
    ('ratings per movie', 'most', 'movie_most', 'NULL'),
    ('rating', 'mean', 'NULL', 'mean'),
    ('rating', 'standard deviation', 'NULL', 'std'),
] %}
WITH facts AS (
    SELECT
        count(rating) AS n_ratings,
        count(*) - count(rating) AS n_unrated,
        avg(rating) AS mean,
        stddev_samp(rating) AS std,
        {% for side, totals in [('user', raters), ('movie', rated)] %}
        {% for name, formula in [('fewest', 'min'), ('median', 'median'), ('most', 'max')] %}
        (SELECT {{ formula | sql }}(own.n_ratings) FROM {{ totals }} AS own) AS {{ (side ~ '_' ~ name) | sql }},
        {% endfor %}
        {% endfor %}
        (SELECT count(*) FROM {{ raters }}) AS n_raters,
        (SELECT count(*) FROM {{ rated }}) AS n_rated,
        (SELECT count(*) FROM {{ ref('people') }}) AS n_users,
        (SELECT count(*) FROM {{ ref('catalogue') }}) AS n_movies
    FROM {{ source('ratings') }}
)

{% for section, statistic, count, value in rows %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT {{ loop.index }} AS place, {{ section }} AS section, {{ statistic }} AS statistic, {{ count | sql }} AS "count", {{ value | sql }} AS value FROM facts
{% endfor %}
