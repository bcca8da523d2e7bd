-- The picks in a new order: merit mixed by `diversity` with freshness. One row per (user_id, movie_id, tier).
-- A genre's freshness is 1 for its best movie, 1/2 for its second and so on; a movie has the mean over its genres.
SELECT
    * EXCLUDE (place, merit, freshness),
    row_number() OVER (
        PARTITION BY user_id, tier ORDER BY round((1 - {{ diversity }}) * merit + {{ diversity }} * freshness, 9) DESC, place
    ) AS place
FROM (
    SELECT * EXCLUDE (turn), avg(1 / turn) AS freshness
    FROM (
        SELECT
            picked.*,
            row_number() OVER (
                PARTITION BY picked.user_id, picked.tier, tags.genre_id ORDER BY picked.merit DESC, picked.place
            ) AS turn
        FROM {{ ref('merits') }} AS picked
        LEFT JOIN {{ ref('movie_genres') }} AS tags ON picked.movie_id = tags.movie_id
    ) AS by_genre
    GROUP BY ALL
) AS by_movie
