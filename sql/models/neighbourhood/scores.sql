-- The neighbourhood's score and prediction. One row per (user_id, movie_id) with any evidence.
{% from 'models/neighbourhood/limit.jinja' import limit with context %}
{% from 'shared/scale.jinja' import clipped with context %}
{{ config(has=['predicted_rating', 'support'] + (['because_id'] if axis == 'movie' else []), reason='rated by {} of the users closest to you') }}
{{ config(two_pass=not (k and k_among == 'raters') and not (k_per_movie and axis == 'user')) }}
{{ config(by_movie=axis == 'movie' and not limit) }}
SELECT
    user_id,
    movie_id,
    {% if rank_by == 'predicted' %}{{ clipped('predicted_rating') }}{% elif rank_by == 'sum' %}weighted_sum{% else %}vote{% endif %} AS score,
    predicted_rating,
    {% if axis == 'movie' %}
    because_id,
    {% endif %}
    support
FROM {{ ref('opinions') }}
