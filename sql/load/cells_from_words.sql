-- A file whose cells are set apart by runs of spaces. One row per line that is not empty.
SELECT
    {% for position in range(width) %}
    words[{{ position + 1 }}] AS {{ ('c' ~ position) | name }},
    {% endfor %}
    coalesce(words[{{ width + 1 }}], '') AS surplus
FROM (SELECT regexp_extract_all(c0, '\S+') AS words FROM ({{ lines }}) AS all_lines)
