-- Each movie's 10 most similar movies, as `similar_movies` gives them. One row per (for_movie_id, rank).
-- On large data the pairs are those of the last `recsys build`; the titles are always current.
{% set pairs = ref('public/internal/similar_pairs') %}
{% set live = plan.using(bind={'ratings': ref('serve/ratings_unless_stored', of=pairs)}) %}
{{ config(
    guard=['for_movie_id', 'for_title', 'rank', 'movie_id', 'title', 'similarity', 'overlap'],
    or_else='run `recsys build`',
    live=ref('ratings', plan=live),
    about={
        'for_movie_id': 'The movie that the list is for',
        'for_title': "That movie's title, if known",
        'movie_id': 'The similar movie',
        'title': "The similar movie's title, if known",
        'overlap': 'How many users have rated both',
    }
) }}
SELECT
    near.for_movie_id,
    subject.title AS for_title,
    near.rank,
    near.movie_id,
    named.title,
    near.similarity,
    near.overlap
FROM {{ pairs }} AS near
LEFT JOIN main.movies AS subject ON near.for_movie_id = subject.movie_id
LEFT JOIN main.movies AS named ON near.movie_id = named.movie_id
