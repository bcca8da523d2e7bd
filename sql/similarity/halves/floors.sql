-- The k-th highest closeness among the pairs that are found so far; NULL with fewer. One row per id.
{% from 'similarity/axis.jinja' import subject with context %}
SELECT {{ subject }} AS id, max(closeness, {{ k }})[{{ k }}] AS lowest FROM {{ found }} GROUP BY ALL
