-- How many of the genres of a user's favourites a movie has. One row per (user_id, movie_id) with at least one.
{{ config(guard=['user_id', 'movie_id', 'genre_match', 'title']) }}
SELECT matched.user_id, matched.movie_id, matched.genre_match, named.title
FROM {{ ref('content/matches', model=model.helper('content')) }} AS matched
LEFT JOIN main.movies AS named ON matched.movie_id = named.movie_id
