-- Make the empty working tables of a run.
CREATE OR REPLACE TABLE {{ predictions }} AS
SELECT * EXCLUDE (run_id) FROM recsys_internal.evaluation_predictions
WHERE FALSE;

CREATE OR REPLACE TABLE {{ lists }} AS
SELECT * EXCLUDE (run_id) FROM recsys_internal.evaluation_lists
WHERE FALSE;

CREATE OR REPLACE TABLE {{ totals }} (
    model VARCHAR, fold INTEGER, user_id VARCHAR, metric VARCHAR, total DOUBLE, weight DOUBLE
);
