-- What the factors leave unexplained of each of the user's ratings. One row per (user_id, movie_id).
-- `mood` is its part in the damped mean of recent residuals, which moves all of the user's predictions.
{% from 'models/factors/parts.jinja' import modelled with context %}
SELECT
    user_id,
    movie_id,
    rating,
    tie_break,
    {{ modelled('rating') }} - estimate AS residual,
    residual * recency / (sum(recency) OVER (PARTITION BY user_id) + {{ mood_damping }}) AS mood
FROM {{ ref('factors/estimates', of=ref('preferences')) }}
