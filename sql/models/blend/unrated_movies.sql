-- A movie with no ratings is the average movie, moved by its genres. One row per such movie.
{% from 'models/factors/parts.jinja' import each with context %}
SELECT movie_id, n_ratings, {{ each('value_# + coalesce(lean.by_#, 0) AS value_#, variance_#') }}
FROM {{ ref('catalogue') }}
LEFT JOIN (
    SELECT tags.movie_id, {{ each('sum(weight * value_# ORDER BY genre.node) AS by_#') }}
    FROM {{ ref('genre_shares') }} AS tags
    INNER JOIN {{ ref('factors/nodes') }} AS genre ON tags.genre_id::VARCHAR = genre.id AND genre.kind = 'genre'
    INNER JOIN {{ ref('factors/train') }} AS learnt ON genre.node = learnt.node
    GROUP BY tags.movie_id
) AS lean USING (movie_id)
CROSS JOIN {{ ref('factors/train') }} AS usual
WHERE n_ratings = 0 AND usual.side = 'movie' AND usual.role = 'prior'
