-- Whether a file's movie column looks like ratings and its rating column like movies. One row.
-- The "ids" are then small, and the "ratings" are whole numbers that no user gives twice. One more sign settles it:
-- halves among the ids, users who repeat ids, or ratings that are mostly past 10.
WITH top_rows AS (
    SELECT
        (user_number, user_text) AS rater,
        coalesce(movie_number, load_number(movie_text, FALSE)) AS movie,
        rating
    FROM load_staged
    WHERE rowid >= {{ start }} AND rowid < {{ start + 5000 }}
),

signs AS (
    SELECT
        count(*) > 1 AND bool_and(coalesce(abs(movie) <= 10, FALSE)) AS ids_are_small,
        bool_and(rating = round(rating)) AND count(DISTINCT row(rater, rating)) >= 0.98 * count(*) AS ratings_are_keys,
        bool_or(movie <> round(movie)) AS ids_have_halves,
        count(DISTINCT row(rater, movie)) < if(max(rating) > 10, 1, 0.8) * count(*)
        AND count(DISTINCT rating) > greatest(count(DISTINCT movie), 5) AS ids_repeat,
        2 * count(*) FILTER (rating > 10) > count(*) AND (max(movie) <= 5 OR max(rating) > 100) AS ratings_are_large
    FROM top_rows
)

SELECT ids_are_small AND ratings_are_keys AND (ids_have_halves OR ids_repeat OR ratings_are_large) AS is_swapped
FROM signs
