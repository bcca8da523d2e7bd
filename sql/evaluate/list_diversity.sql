-- 1 minus the mean cosine between the genres of two listed movies. One row per user with two movies that have genres.
-- No pairs are formed: n unit vectors add up to a vector whose squared length is n + the sum of all their cosines.
WITH unit_vectors AS (
    SELECT
        listed.user_id,
        tags.genre_id,
        1 / sqrt(count(*) OVER (PARTITION BY listed.user_id, listed.movie_id)) AS part
    FROM {{ of }} AS listed
    INNER JOIN {{ ref('movie_genres') }} AS tags ON listed.movie_id = tags.movie_id
),

added AS (
    SELECT user_id, sum(part) AS total, sum(part * part) AS squares
    FROM unit_vectors
    GROUP BY user_id, genre_id
),

lengths AS (
    SELECT user_id, sum(total * total) AS squared_length, round(sum(squares)) AS n
    FROM added
    GROUP BY user_id
)

SELECT user_id, round(1 - (squared_length - n) / (n * (n - 1)), 12) AS diversity
FROM lengths
WHERE n >= 2
