-- The mean and spread that turn ratings on any scale into z-scores. One row.
-- Passing through FLOAT drops the last digits, which depend on the order of the rows.
{% from 'models/factors/parts.jinja' import modelled with context %}
SELECT
    avg({{ modelled('rating') }})::FLOAT::DOUBLE AS mean,
    greatest(stddev_pop({{ modelled('rating') }}), 1e-6)::FLOAT::DOUBLE AS spread
FROM {{ ref('ratings') }}
