-- What is expected of a user before any rating: a `centre`, held to with the strength `ridge`. One row.
{% from 'models/factors/parts.jinja' import each with context %}
{{ config(stored=true) }}
SELECT
    overall.mean,
    overall.spread,
    [{{ each('round(value_#, 9)') }}] AS centre,
    [{{ each('round(noise / variance_#, 9)') }}] AS ridge
FROM {{ ref('train') }}
CROSS JOIN {{ ref('standard') }} AS overall
WHERE side = 'user' AND role = 'prior' AND overall.mean IS NOT NULL
