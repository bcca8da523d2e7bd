-- The neighbours' unseen movies that are strongest on vote and genres. One row per (user_id, movie_id).
{% set candidates = ref('eligible', of=ref('neighbourhood/opinions')) %}
SELECT
    user_id,
    movie_id,
    predicted_rating,
    support,
    vote,
    vote * (1 + {{ affinity_weight }} * affinity) AS appeal,
    row_number() OVER (
        PARTITION BY user_id ORDER BY round(vote * (1 + {{ affinity_weight }} * affinity), 9) DESC, movie_id
    ) AS tie_rank
FROM {{ ref('with_affinity', of=candidates, weight='1') }}
QUALIFY tie_rank <= greatest({{ shortlist }}, {{ depth }})
