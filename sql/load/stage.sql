-- Add one file's rows to the staging table, and say what came of it. One row.
INSERT INTO load_staged
SELECT user_number, user_text, movie_number, movie_text, rating, rated_at, problem IS NOT NULL
FROM ({{ checked }});

SELECT
    count(*) AS n_rows,
    bool_or(is_refused) AS any_refused,
    (SELECT user_text FROM load_staged WHERE rowid = (SELECT count(*) - 1 FROM load_staged)) AS last_user
FROM load_staged;
