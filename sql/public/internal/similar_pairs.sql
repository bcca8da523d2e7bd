-- `movie_similarities` without its titles: the part that `recsys build` stores. One row per (for_movie_id, rank).
{{ config(heavy={
    'for_movie_id': movie_type, 'rank': 'BIGINT', 'movie_id': movie_type, 'similarity': 'DOUBLE', 'overlap': 'BIGINT'
}) }}
SELECT for_movie_id, rank, movie_id, similarity, overlap
FROM {{ ref('serve/nearest_movies', plan=plan.using(model=similar_model, depth=10)) }}
