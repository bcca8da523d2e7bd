-- The most rated movies, as far down as a user's list can reach. One row per (user_id, movie_id).
{% from 'serve/pool.jinja' import pool with context %}
{{ config(has=['support'], reason='popular: rated by {}', rest='its number of ratings') }}
SELECT reach.user_id, chart.movie_id, chart.n_ratings::DOUBLE AS score, chart.n_ratings AS support
FROM (
    SELECT everyone.user_id, count(history.movie_id) + {{ pool }} AS last_place
    FROM {{ ref('people') }} AS everyone
    LEFT JOIN {{ ref('seen') }} AS history ON everyone.user_id = history.user_id
    GROUP BY everyone.user_id
) AS reach
INNER JOIN {{ ref('chart') }} AS chart ON reach.last_place >= chart.place
