-- Each user's ratings are dealt out over the folds, starting at a seeded one. One row per (user_id, movie_id).
{% from 'evaluate/parts.jinja' import shuffled %}
{{ config(name='kfold_split') }}
SELECT
    *,
    CASE
        WHEN rating IS NOT NULL
            THEN 1 + (
                row_number() OVER (PARTITION BY user_id ORDER BY rating IS NULL, {{ shuffled(split.seed) }})
                + ('0x' || left(md5(concat({{ split.seed }}, ':', user_id)), 7))::BIGINT
            ) % {{ split.folds }}
    END AS fold
FROM {{ of }}
