-- How many ratings have each value, and their share. One row per value, or with over 21 values, per band that has any.
-- The bands are tenths of the scale, or powers of ten for counts of implicit feedback. Each includes its lower end.
{% set step = (scale.high - scale.low) / 10 %}
WITH tallies AS (
    SELECT rating, count(*) AS n, count(*) OVER () > 21 AS is_banded
    FROM {{ ref('ratings') }}
    GROUP BY rating
),

banded AS (
    SELECT
        n,
        {% if implicit %}
        CASE WHEN NOT is_banded THEN rating WHEN rating < 1 THEN 0 ELSE pow(10, floor(log10(rating))) END AS low,
        CASE WHEN is_banded THEN greatest(10 * low, 1) END AS high
        {% else %}
        CASE
            WHEN is_banded THEN {{ scale.low }} + least(floor(round((rating - {{ scale.low }}) / {{ step }}, 9)), 9) * {{ step }}
            ELSE rating
        END AS low,
        CASE WHEN is_banded THEN low + {{ step }} END AS high
        {% endif %}
    FROM tallies
)

SELECT
    low AS place,
    'distribution' AS section,
    concat_ws(' to ', printf('%.9g', low), printf('%.9g', high)) AS statistic,
    sum(n) AS count,
    sum(n) / sum(sum(n)) OVER () AS value
FROM banded
GROUP BY low, high
