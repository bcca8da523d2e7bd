-- How many users are in each state. One row.
SELECT
    count(*) FILTER (WHERE state = 'same') AS n_same,
    count(*) FILTER (WHERE state = 'changed') AS n_changed,
    count(*) FILTER (WHERE state = 'absent') AS n_absent
FROM {{ compared }}
