-- Whether the sums of pair_stats can be kept in an array, which is twice as quick as a hash table. One row if so.
-- DuckDB does that for integer ids within 2^19 pairs; `span` is the range of ids that a block may then have.
-- `unit` is the step of the values if packed_pair_stats is exact for them: from 0 up, with squares that sum below 2^17.
{% from 'similarity/axis.jinja' import subject, served with context %}
{% set mine, theirs = ref('vectors', who=served), ref('vectors', who='ratings') %}
SELECT
    (1 << (19 - bits)) - 2 AS span,
    CASE WHEN lowest >= 0 AND largest / (unit * unit) < 1 << 17 THEN unit END AS unit
FROM (
    SELECT
        min(lowest) AS lowest,
        max(greatest(n_ratings, squares)) AS largest,
        CASE WHEN bool_and(in_ones) THEN 1 WHEN bool_and(in_halves) THEN 0.5 END::DOUBLE AS unit,
        ceil(log2(max(id)::DOUBLE - min(id) + 2))::BIGINT AS bits,
        count(*) AS n_ids
    FROM (
        {% for side in (mine, theirs) %}
        SELECT
            {{ subject }} AS id,
            count(*) AS n_ratings,
            sum(value * value) AS squares,
            min(value) AS lowest,
            bool_and(value = floor(value)) AS in_ones,
            bool_and(value * 2 = floor(value * 2)) AS in_halves
        FROM {{ side }}
        GROUP BY {{ subject }}
        {% if loop.first %}
        UNION ALL
        {% endif %}
        {% endfor %}
    ) AS sizes
) AS extremes
WHERE bits <= 14 AND n_ids >= 1 << (bits - 1)
