-- Each rating as a z-score, seen from the user and from the movie. One row per (node, other).
{% from 'models/factors/parts.jinja' import modelled with context %}
SELECT
    unnest([rater.node, rated.node]) AS node,
    unnest([rated.node, rater.node]) AS other,
    ({{ modelled('given.rating') }} - overall.mean) / overall.spread AS z
FROM {{ ref('ratings') }} AS given
INNER JOIN {{ ref('nodes') }} AS rater ON given.user_id::VARCHAR = rater.id AND rater.kind = 'user'
INNER JOIN {{ ref('nodes') }} AS rated ON given.movie_id::VARCHAR = rated.id AND rated.kind = 'movie'
CROSS JOIN {{ ref('standard') }} AS overall
ORDER BY 1, 2
