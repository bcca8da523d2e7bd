-- The ratings, each with the fold in which it is tested, or NULL if it is only trained on.
-- One row per (user_id, movie_id). A row that only says "seen" is never tested.
{% from 'evaluate/parts.jinja' import default_split %}
{% set split = dict(default_split, **split_options) if split_options is mapping else default_split %}
{% set rows = ref('sampled_ratings', size=split.sample, seed=split.seed) if split.sample else source('ratings') %}
{{ config(split=split) }}
SELECT user_id, movie_id, rating, rated_at, fold::INTEGER AS fold
FROM {{ ref('splits/' ~ split.method, of=rows, split=split) }}
