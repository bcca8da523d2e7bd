-- One metric of a run with its 95% interval, best first. One row per model that has it.
SELECT model, {{ metric | name }} AS value, {{ (metric ~ '_low') | name }} AS low, {{ (metric ~ '_high') | name }} AS high
FROM main.evaluations
WHERE run_id = {{ run }} AND {{ metric | name }} IS NOT NULL
ORDER BY {{ (metric ~ '_gap') | name }}, model
