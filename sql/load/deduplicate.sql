-- Leave one staged row per (user_id, movie_id), and give the number of pairs that had more.
-- A rating beats a blank. Otherwise a row replaces the one read before it, unless both are dated and it is older.
CREATE OR REPLACE TEMP VIEW load_ratings AS
SELECT
    {{ ('user_number' if user_type == 'BIGINT' else 'coalesce(user_text, user_number::VARCHAR)') | sql }} AS user_id,
    {{ ('movie_number' if movie_type == 'BIGINT' else 'coalesce(movie_text, movie_number::VARCHAR)') | sql }} AS movie_id,
    rating,
    rated_at,
    rowid AS place
FROM load_staged;

CREATE OR REPLACE TEMP TABLE load_repeated AS
SELECT user_id, movie_id
FROM load_ratings
GROUP BY user_id, movie_id
HAVING count(*) > 1;

DELETE FROM load_staged
WHERE rowid IN (
    WITH rivals AS (
        SELECT
            *,
            max(place) FILTER (rated_at IS NULL) OVER (PARTITION BY user_id, movie_id, rating IS NULL) AS last_undated
        FROM load_ratings
        SEMI JOIN load_repeated USING (user_id, movie_id)
    )

    SELECT place
    FROM rivals
    QUALIFY row_number() OVER (
        PARTITION BY user_id, movie_id
        ORDER BY rating IS NULL ASC, place >= coalesce(last_undated, 0) DESC, rated_at DESC NULLS LAST, place DESC
    ) > 1
);

SELECT count(*) AS repeated_pairs FROM load_repeated;
