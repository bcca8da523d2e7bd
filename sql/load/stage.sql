-- Add one file's rows to the staging table, and say what came of it. One row.
INSERT INTO load_staged
SELECT user_number, user_text, movie_number, movie_text, rating, rated_at, problem IS NOT NULL AS is_refused
FROM ({{ checked }}) AS checked;

SELECT
    {{ start }} + count(*) AS n_rows,
    bool_or(is_refused) AS any_refused,
    arg_max_null(user_text, rowid) AS last_user
FROM load_staged
WHERE rowid >= {{ start }};
