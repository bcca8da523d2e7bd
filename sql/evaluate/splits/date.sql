-- Ratings from one moment on are tested. One row per (user_id, movie_id).
-- With no date given, it is the last moment that leaves `test_size` of the dated ratings.
{% from 'evaluate/parts.jinja' import how_many %}
{{ config(name='date_split') }}
SELECT
    *,
    CASE
        WHEN rating IS NULL THEN NULL
        {% if split.date %}
        WHEN rated_at >= {{ split.date }} THEN 1
        {% else %}
        WHEN
            rated_at IS NOT NULL
            AND rank() OVER (ORDER BY rating IS NULL, rated_at DESC NULLS LAST)
            <= {{ how_many(split.test_size, 'count(rated_at) FILTER (rating IS NOT NULL) OVER ()') }}
            THEN 1
        {% endif %}
    END AS fold
FROM {{ of }}
