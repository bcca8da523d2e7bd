-- Give a block the table `floors`: for each id, a closeness that k of its pairs are known to reach, or NULL.
-- An old floor still holds, so only the latest blocks' ids and an eighth of the others are worked out again.
{% from 'similarity/axis.jinja' import subject with context %}
CREATE TABLE IF NOT EXISTS {{ known }} (id BIGINT, lowest DOUBLE);

CREATE TEMP TABLE floors AS
SELECT id, max(lowest) AS lowest
FROM (
    SELECT id, lowest FROM {{ known }}
    UNION ALL
    SELECT {{ subject }} AS id, max(closeness, {{ k }})[{{ k }}] AS lowest
    FROM {{ found }}
    WHERE
        {{ subject }} & 7 = (hash(getvariable('first_id')) % 8)::BIGINT
        OR {{ subject }} > getvariable('first_id') - 4 * (getvariable('last_id') - getvariable('first_id') + 1)
    GROUP BY ALL
) AS old_and_new
GROUP BY id;

CREATE OR REPLACE TABLE {{ known }} AS SELECT * FROM temp.main.floors;
