-- The step of the values, if packed_pair_stats is exact for them: from 0 up, with squares that sum below 2^17.
-- One row; NULL if it is not.
{% from 'similarity/axis.jinja' import subject, served with context %}
SELECT CASE WHEN lowest >= 0 AND largest / (step * step) < 1 << 17 THEN step END AS unit
FROM (
    SELECT
        min(lowest) AS lowest,
        max(greatest(n_ratings, squares)) AS largest,
        CASE WHEN bool_and(in_ones) THEN 1 WHEN bool_and(in_halves) THEN 0.5 END::DOUBLE AS step
    FROM (
        {% for side in (ref('vectors', who=served), ref('vectors', who='ratings')) %}
        SELECT
            count(*) AS n_ratings,
            sum(value * value) AS squares,
            min(value) AS lowest,
            bool_and(value = floor(value)) AS in_ones,
            bool_and(value * 2 = floor(value * 2)) AS in_halves
        FROM {{ side }}
        GROUP BY {{ subject }}
        {% if loop.first %}
        UNION ALL
        {% endif %}
        {% endfor %}
    ) AS sizes
) AS extremes
