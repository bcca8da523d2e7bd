-- Named favourites, as ratings at the top of the scale. One row per movie.
SELECT DISTINCT unnest({{ ids }}::{{ movie_type }}[]) AS movie_id, {{ scale.high }}::DOUBLE AS rating, NULL::TIMESTAMP AS rated_at
