-- Some of each user's ratings are tested, never all. One row per (user_id, movie_id).
{% from 'evaluate/parts.jinja' import how_many, shuffled %}
{{ config(name='random_split') }}
SELECT
    *,
    CASE
        WHEN
            row_number() OVER (PARTITION BY user_id ORDER BY rating IS NULL, {{ shuffled(split.seed) }})
            <= least({{ how_many(split.test_size, 'count(rating) OVER by_user') }}, count(rating) OVER by_user - 1)
            THEN 1
    END AS fold
FROM {{ of }}
WINDOW by_user AS (PARTITION BY user_id)
