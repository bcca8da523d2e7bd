-- The factors of the most rated movies, scaled to length 1; ties by id. One row per movie whose factors are not all 0.
SELECT movie_id, list_transform(vector, LAMBDA x: x / size)::DOUBLE[{{ factors }}] AS direction
FROM (
    SELECT movie_id, n_ratings, features[2:] AS vector, sqrt(list_dot_product(vector, vector)) AS size
    FROM {{ ref('factors/movie_factors') }}
) AS vectors
WHERE size > 0 AND n_ratings > 0
ORDER BY n_ratings DESC, movie_id
LIMIT {{ max_movies }}
