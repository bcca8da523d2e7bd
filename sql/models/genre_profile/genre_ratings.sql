-- A user's ratings summed by genre, each movie's genres scaled to length 1. One row per (user_id, genre_id).
-- Adding these up over a movie's genres weighs each rating by its genre cosine with that movie.
SELECT mine.user_id, tags.genre_id, sum(mine.recency * tags.share * mine.rating) AS total, sum(mine.recency * tags.share) AS weight
FROM {{ ref('preferences') }} AS mine
INNER JOIN (
    SELECT movie_id, genre_id, 1 / sqrt(count(*) OVER (PARTITION BY movie_id)) AS share FROM {{ ref('movie_genres') }}
) AS tags ON mine.movie_id = tags.movie_id
GROUP BY mine.user_id, tags.genre_id
