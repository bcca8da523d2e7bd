-- Whether a file's movie column looks like ratings and its rating column like movies. One row.
-- Movie "ids" are then few and small, and are halves, or are outnumbered by "ratings" that no user repeats.
WITH sample AS (
    SELECT
        user_number,
        user_text,
        coalesce(movie_number, load_number(movie_text, FALSE)) AS movie,
        rating
    FROM load_staged
    WHERE rowid >= {{ start }} AND rowid < {{ start + 5000 }}
)

SELECT
    bool_and(coalesce(abs(movie) <= 10, FALSE))
    AND count(DISTINCT (user_number, user_text, rating)) >= 0.98 * count(*)
    AND (
        bool_or(movie <> round(movie)) AND bool_and(rating = round(rating))
        OR count(DISTINCT (user_number, user_text, movie)) < 0.8 * count(*)
        AND count(DISTINCT rating) > greatest(count(DISTINCT movie), 5)
        AND bool_and(rating = round(rating))
        OR min(rating) > 10 AND max(rating) > 100
    ) AS is_swapped
FROM sample
