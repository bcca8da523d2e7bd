-- The rows of pair_stats for one block of `block_size` ids, by a plan that is quicker where `packing` allows it.
-- Each id of the block gets a column. A cell is one integer with three 21-bit counters: 1, x and x * x, in `unit`s.
-- Adding cells up per neighbour and y gives the sums over x; adding those up times y and y * y gives the rest.
{% from 'similarity/axis.jinja' import subject, through with context %}
{% set slots = range(block_size) %}
{% set low, low_two = 2 ** 21 - 1, 2 ** 42 - 1 %}
WITH slotted AS MATERIALIZED (
    SELECT
        {{ subject }},
        {{ through }},
        (dense_rank() OVER (ORDER BY {{ subject }}) - 1)::INTEGER AS slot,
        1 + (x << 21) + (x * x << 42) AS cell
    FROM (SELECT *, (value / {{ unit }})::BIGINT AS x FROM {{ ref('subjects') }}) AS steps
),

by_column AS (
    SELECT
        {{ through }},
        {% for slot in slots %}
        max(if(slot = {{ slot }}, cell, 0)) AS c{{ slot }}{% if not loop.last %},{% endif %}

        {% endfor %}
    FROM slotted
    GROUP BY {{ through }}
),

by_level AS (
    SELECT
        theirs.{{ subject }} AS neighbour_id,
        (theirs.value / {{ unit }})::BIGINT AS y,
        {% for slot in slots %}
        sum(c{{ slot }})::BIGINT AS c{{ slot }}{% if not loop.last %},{% endif %}

        {% endfor %}
    FROM {{ ref('vectors', who='ratings') }} AS theirs
    INNER JOIN by_column ON theirs.{{ through }} = by_column.{{ through }}
    GROUP BY theirs.{{ subject }}, theirs.value
),

by_neighbour AS (
    SELECT
        neighbour_id,
        unnest(range({{ block_size }})) AS slot,
        unnest([
            {% for slot in slots %}
            sum(c{{ slot }})::BIGINT{% if not loop.last %},{% endif %}

            {% endfor %}
        ]) AS of_x,
        unnest([
            {% for slot in slots %}
            sum(y * (c{{ slot }} & {{ low_two }}) + (c{{ slot }} & {{ low }}) * (y * y << 42))::BIGINT{% if not loop.last %},{% endif %}

            {% endfor %}
        ]) AS of_y
    FROM by_level
    GROUP BY neighbour_id
)

SELECT
    ids.{{ subject }},
    sums.neighbour_id,
    sums.of_x & {{ low }} AS overlap,
    sums.of_x & {{ low }} AS n,
    (sums.of_x >> 21 & {{ low }})::DOUBLE * {{ unit }} AS sum_x,
    (sums.of_y & {{ low }})::DOUBLE * {{ unit }} AS sum_y,
    (sums.of_y >> 21 & {{ low }})::DOUBLE * {{ unit * unit }} AS sum_xy,
    (sums.of_x >> 42)::DOUBLE * {{ unit * unit }} AS sum_xx,
    (sums.of_y >> 42)::DOUBLE * {{ unit * unit }} AS sum_yy,
    sum_xx - 2 * sum_xy + sum_yy AS sum_dd
FROM by_neighbour AS sums
INNER JOIN (SELECT DISTINCT slot, {{ subject }} FROM slotted) AS ids ON sums.slot = ids.slot
WHERE sums.of_x > 0
