-- The shortlist, nearest average rating first; ties keep the shortlist's order. One row per (user_id, movie_id).
{{ config(has=['support', 'tie_rank'], reason='has {} of the genres of your favourites', rest='an average rating near that of a favourite') }}
SELECT user_id, movie_id, 1 / (1 + distance) AS score, genre_match AS support, tie_rank
FROM {{ ref('with_distance', of=ref('shortlist')) }}
