-- The five movies whose titles are most like a name that matched none. One row per movie, the likeliest first.
WITH keyed AS (
    SELECT
        movie_id,
        title,
        year,
        title_bare_key(title_main(title_without_year(title_plain(title)))) AS key,
        title_bare_key(regexp_replace(title_without_year(title_plain({{ name }})), '(.) \d{4}$', '\1')) AS wanted
    FROM main.movies
    WHERE title IS NOT NULL
),

near AS (
    SELECT
        movie_id,
        title,
        year,
        CASE
            WHEN key = wanted THEN 1
            WHEN length(wanted) > 2 AND contains(title_letters(title_plain(title)), wanted) THEN 0.95
            ELSE jaro_winkler_similarity(key, wanted)
        END AS likeness
    FROM keyed
    WHERE likeness > 0.8
)

SELECT near.movie_id, near.title, near.year
FROM near
LEFT JOIN main.ratings ON near.movie_id = ratings.movie_id
GROUP BY near.movie_id, near.title, near.year, near.likeness
ORDER BY near.likeness DESC, count(ratings.user_id) DESC, near.movie_id ASC
LIMIT 5
