-- Each user's latest ratings are tested, never all. One row per (user_id, movie_id).
-- The seed orders ratings of the same moment. A rating with no time is not tested.
{% from 'evaluate/parts.jinja' import how_many, shuffled %}
{{ config(name='latest_split') }}
SELECT
    *,
    CASE
        WHEN
            rated_at IS NOT NULL
            AND row_number() OVER (
                PARTITION BY user_id ORDER BY rating IS NULL, rated_at DESC NULLS LAST, {{ shuffled(split.seed) }}
            )
            <= least({{ how_many(split.test_size, 'count(rating) OVER by_user') }}, count(rating) OVER by_user - 1)
            THEN 1
    END AS fold
FROM {{ of }}
WINDOW by_user AS (PARTITION BY user_id)
