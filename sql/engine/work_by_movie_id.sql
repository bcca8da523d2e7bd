-- Roughly what comparing a movie with all others takes: `cells` rows kept, and `work` in rows joined.
-- One row per rated movie.
SELECT id, cells, pair_rows + 8 * cells AS work
FROM (
    SELECT
        given.movie_id AS id,
        sum(totals.n_ratings)::BIGINT AS pair_rows,
        least(pair_rows, any_value(community.n_movies)) AS cells
    FROM {{ ref('ratings') }} AS given
    INNER JOIN {{ ref('user_totals', who='ratings') }} AS totals ON given.user_id = totals.user_id
    CROSS JOIN {{ ref('community_size') }} AS community
    GROUP BY given.movie_id
) AS parts
