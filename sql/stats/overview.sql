-- The size and shape of the ratings. One row per (section, statistic), with a count, a value or both.
SELECT section, statistic, count::BIGINT AS count, value::DOUBLE AS value
FROM (
    {% for part in ['size', 'distribution', 'long_tail'] %}
    {% if not loop.first %}
    UNION ALL
    {% endif %}
    SELECT {{ loop.index }} AS part, place, section, statistic, count, value FROM {{ ref(part) }}
    {% endfor %}
) AS parts
ORDER BY part, place
