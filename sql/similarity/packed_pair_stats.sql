-- The rows of pair_stats from two sums instead of six, where `packing` finds that exact.
-- With z = x + y * 2^18, the sum of z + 2^36 holds the sums of x and y and the count, 18 bits apart;
-- and the sum of z * z holds those of x * x, 2 * x * y and y * y. All stay below 2^53, so doubles hold them exactly.
{% from 'similarity/axis.jinja' import lower_half, subject, through with context %}
{{ config(array={'by': subject, 'sums': 2}) }}
{% set low = 2 ** 18 - 1 %}
SELECT
    {{ subject }},
    neighbour_id,
    firsts >> 36 AS overlap,
    firsts >> 36 AS n,
    (firsts & {{ low }})::DOUBLE * {{ unit }} AS sum_x,
    (firsts >> 18 & {{ low }})::DOUBLE * {{ unit }} AS sum_y,
    (seconds >> 18 & {{ low }})::DOUBLE * {{ unit * unit / 2 }} AS sum_xy,
    (seconds & {{ low }})::DOUBLE * {{ unit * unit }} AS sum_xx,
    (seconds >> 36)::DOUBLE * {{ unit * unit }} AS sum_yy,
    sum_xx - 2 * sum_xy + sum_yy AS sum_dd
FROM (
    SELECT
        x.{{ subject }},
        y.{{ subject }} AS neighbour_id,
        sum(x.part + y.part + {{ 2 ** 36 }})::BIGINT AS firsts,
        sum((x.part + y.part) * (x.part + y.part))::BIGINT AS seconds
    FROM (SELECT *, value * {{ 2 ** 18 / unit }}::DOUBLE AS part FROM {{ ref('vectors', who='ratings') }}) AS y
    INNER JOIN (SELECT *, value * {{ 1 / unit }}::DOUBLE AS part FROM {{ ref('subjects') }}) AS x ON y.{{ through }} = x.{{ through }}{{ lower_half }}
    GROUP BY y.{{ subject }}, x.{{ subject }}
) AS packed
