-- Whether packed_pair_stats is exact on this data, and quicker than pair_stats. One row if so, else none.
-- Exact: the values are multiples of `unit` from 0 up, and no counter can reach 2^21. Quicker: there are few
-- different values, and enough of all possible pairs of ratings really meet.
{% from 'similarity/axis.jinja' import subject, through, served with context %}
{% set mine, theirs = ref('vectors', who=served), ref('vectors', who='ratings') %}
SELECT unit, 128 AS block_size
FROM (
    SELECT
        count(*) AS n_levels,
        min(value) AS lowest,
        CASE WHEN bool_and(value % 1 = 0) THEN 1 WHEN bool_and(value % 0.5 = 0) THEN 0.5 END::DOUBLE AS unit
    FROM (
        SELECT value FROM {{ mine }}
        UNION
        SELECT value FROM {{ theirs }}
    ) AS levels
) AS steps
CROSS JOIN (
    SELECT max(greatest(n_ratings, squares)) AS largest
    FROM (
        SELECT count(*) AS n_ratings, sum(value * value) AS squares FROM {{ mine }} GROUP BY {{ subject }}
        UNION ALL
        SELECT count(*) AS n_ratings, sum(value * value) AS squares FROM {{ theirs }} GROUP BY {{ subject }}
    ) AS sizes
) AS counters
CROSS JOIN (
    SELECT sum(n * n) / sum(n) / (SELECT count(DISTINCT {{ subject }}) FROM {{ theirs }}) AS density
    FROM (SELECT count(*) AS n FROM {{ theirs }} GROUP BY {{ through }}) AS meetings
) AS sparsity
WHERE lowest >= 0 AND largest / (unit * unit) < 1 << 21 AND n_levels <= 11 AND density >= 0.05
