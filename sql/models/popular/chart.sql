-- The movies that may be listed, by number of ratings, ties by id. One row per movie.
SELECT movie_id, n_ratings, row_number() OVER (ORDER BY n_ratings DESC, movie_id) AS place
FROM {{ ref('catalogue') }}
{% if where or filters %}
WHERE movie_id IN (SELECT allowed.movie_id FROM {{ ref('allowed_movies') }} AS allowed)
{% endif %}
