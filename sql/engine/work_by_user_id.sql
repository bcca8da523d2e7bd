-- Roughly what serving a user takes: `cells` rows kept, and `work` in rows joined (keeping one costs about 8).
-- One row per user. The steps declare their costs: see docs/architecture.md.
{% set pairs = costs.get('pairs', 0) %}
{% set asks = 'per_pair' in costs and bound('pairs') %}
{# Before there is a split, a user is taken to have a test pair for every four ratings. #}
{% set n_asked = ('asked.n_pairs' if asks else 'own.n_ratings // 4') | sql %}
SELECT id, pair_cells + movie_cells + asked_cells + 1 AS cells, pair_rows + movie_rows + 8 * cells AS work
FROM (
    SELECT
        served.user_id AS id,
        {% if pairs %}coalesce(own.n_raters, 0){% else %}0{% endif %} AS pair_rows,
        {% if 'sorts_pairs' in costs %}pair_rows{% else %}least(pair_rows, community.n_users){% endif %} AS pair_cells,
        (
            {{ costs.get('movies', 0) }} * community.n_movies
            + {{ costs.get('community', 0) }} * community.n_ratings
            + least({{ costs.get('neighbours', 0) }}, {% if pairs %}pair_cells{% else %}community.n_users{% endif %}) * community.n_ratings // greatest(community.n_users, 1)
            + least({{ costs.get('links', 0) }}, community.n_movies) * coalesce(own.n_ratings, 0)
        ) AS movie_rows,
        least(movie_rows, community.n_movies) AS movie_cells,
        least({{ costs.get('per_pair', 0) }}, community.n_users) * coalesce({{ n_asked }}, 0) AS asked_cells
    FROM {{ ref('people') }} AS served
    CROSS JOIN {{ ref('community_size') }} AS community
    LEFT JOIN {{ ref('reach', cap=pairs or 1000000000) }} AS own ON served.user_id = own.user_id
    {% if asks %}
    LEFT JOIN (SELECT user_id, count(*) AS n_pairs FROM {{ ref('targets') }} GROUP BY user_id) AS asked ON served.user_id = asked.user_id
    {% endif %}
) AS parts
