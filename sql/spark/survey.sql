-- What the source's cells are like, and one thing that is wrong with them, if any. One row.
SELECT
    count(*) AS n_rows,
    bool_or(try_cast(user_id AS BIGINT)::VARCHAR IS DISTINCT FROM user_id) AS has_text_users,
    bool_or(try_cast(movie_id AS BIGINT)::VARCHAR IS DISTINCT FROM movie_id) AS has_text_movies,
    min(CASE
        WHEN user_id IS NULL THEN concat('a row of movie ', movie_id, ' has no user.')
        WHEN movie_id IS NULL THEN concat('a row of user ', user_id, ' has no movie.')
        WHEN rating_cell IS NOT NULL AND NOT coalesce(abs(rating) < 1e300, FALSE)
            THEN concat('"', rating_cell, '" is not a number. If it means no rating, pass it as --unrated.')
        WHEN date_cell IS NOT NULL AND rated_at IS NULL
            THEN concat('cannot read the date "', date_cell, '". Spark reads timestamps, Unix times and ISO dates.')
    END) AS problem
FROM cells
