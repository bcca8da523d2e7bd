-- The matrix X that is regressed on itself. One row per (user_id, movie_id) above 0.
-- A user's row is divided by the square root of its length, so that heavy raters do not decide everything.
-- Values are snapped to a binary grid, which makes sums of their products exact in any order.
{% from 'shared/scale.jinja' import liking, power with context %}
{% from 'models/factors/parts.jinja' import snap with context %}
{% set squares %}sum({{ snap('strength * strength', 30) }}) OVER (PARTITION BY user_id){% endset %}
SELECT user_id, movie_id, place, {{ snap('strength / sqrt(sqrt(squares + 1e-9))', 16) }} AS x
FROM (
    SELECT *, {{ squares }} AS squares
    FROM (SELECT user_id, movie_id, {{ power(liking('rating'), liking_power) }} AS strength FROM {{ ref('ratings') }}) AS strengths
) AS lengths
INNER JOIN {{ ref('movies') }} AS ranked USING (movie_id)
WHERE strength > 0
