-- 2^32 if the neighbours' ids are all from 0 to below that, as packed_closest_raters needs; else NULL. One row.
{% from 'similarity/axis.jinja' import subject with context %}
SELECT CASE WHEN min({{ subject }}) >= 0 AND max({{ subject }}) < {{ 2 ** 32 }} THEN {{ 2 ** 32 }} END AS unit
FROM {{ ref('ratings') }}
