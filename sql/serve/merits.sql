-- The picks, with score and rarity each spread over 0..1 and mixed by `novelty`. One row per (user_id, movie_id, tier).
SELECT
    * EXCLUDE (fame),
    (1 - {{ novelty }}) * coalesce((score - min(score) OVER pool) / nullif(max(score) OVER pool - min(score) OVER pool, 0), 1)
    + {{ novelty }} * coalesce((max(fame) OVER pool - fame) / nullif(max(fame) OVER pool - min(fame) OVER pool, 0), 1) AS merit
FROM (
    SELECT picked.*, ln(1 + coalesce(totals.n_ratings, 0)) AS fame
    FROM {{ ref('picks') }} AS picked
    LEFT JOIN {{ ref('movie_totals') }} AS totals ON picked.movie_id = totals.movie_id
) AS known
WINDOW pool AS (PARTITION BY user_id, tier)
