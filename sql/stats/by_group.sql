-- The groups' figures under their attributes' names. One row per group; with `headings`, the last attribute goes across.
{% set down = names[:-1] if headings else names %}
SELECT
    {% for name in down %}
    by_{{ loop.index }} AS {{ name | name }},
    {% endfor %}
    {% for heading in headings %}
    {% set chosen %}FILTER (by_{{ names | length }}::VARCHAR IS NOT DISTINCT FROM {{ heading }}){% endset %}
    {% set label = 'unknown' if heading is none else heading %}
    coalesce(max(figures.count) {{ chosen }}, 0) AS {{ (label ~ '_count') | name }},
    max(figures.mean) {{ chosen }} AS {{ (label ~ '_mean') | name }},
    max(figures.std) {{ chosen }} AS {{ (label ~ '_std') | name }}{{ ('' if loop.last else ',') | sql }}
    {% else %}
    figures.count,
    figures.mean,
    figures.std
    {% endfor %}
FROM {{ of }} AS figures
{% if headings %}
GROUP BY ALL
{% endif %}
ORDER BY {{ range(1, down | length + 1) | join(', ') | sql }}
