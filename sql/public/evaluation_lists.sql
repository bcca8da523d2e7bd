-- Each model's lists for the test users, from its latest evaluation. One row per (model, fold, user_id, rank).
{% from 'evaluate/parts.jinja' import about_runs, typed %}
{{ config(name='latest_lists', about=dict(about_runs, rating="The user's test rating of the movie, if there is one")) }}
SELECT
    model,
    {{ typed('user_id', user_type) }},
    rank,
    {{ typed('movie_id', movie_type) }},
    score,
    source,
    rating,
    is_relevant,
    fold,
    run_id
FROM recsys_internal.evaluation_lists
