-- What the file holds. One row.
{{ config(about={'n_ratings': 'Ratings, not counting rows that only say "seen"'}) }}
SELECT
    (SELECT count(rating) FROM main.ratings) AS n_ratings,
    (SELECT count(*) - count(rating) FROM main.ratings) AS n_unrated,
    (SELECT count(*) FROM {{ ref('people') }}) AS n_users,
    (SELECT count(*) FROM {{ ref('catalogue') }}) AS n_movies,
    (SELECT count(*) FROM main.genres) AS n_genres,
    scale_low,
    scale_high,
    feedback,
    {{ model.name }} AS default_model,
    loaded_at,
    lists_built_at,
    format_version
FROM recsys_internal.settings
