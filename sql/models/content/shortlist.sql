-- The rated movies with the highest genre match; ties by most ratings, then id. One row per (user_id, movie_id).
SELECT
    matched.user_id,
    matched.movie_id,
    matched.genre_match,
    row_number() OVER (
        PARTITION BY matched.user_id ORDER BY matched.genre_match DESC, totals.n_ratings DESC, matched.movie_id
    ) AS tie_rank
FROM {{ ref('eligible', of=ref('matches')) }} AS matched
INNER JOIN {{ ref('movie_totals') }} AS totals ON matched.movie_id = totals.movie_id
QUALIFY tie_rank <= greatest({{ shortlist }}, {{ depth }})
