-- A number that changes with any rating, and with any movie's genres. One row.
SELECT
    coalesce(sum(hash(hash(user_id, movie_id, rating, rated_at))), 0)
    + (SELECT coalesce(sum(hash(hash(tags.movie_id, tags.genre_id))), 0) FROM main.movie_genres AS tags) AS checksum
FROM main.ratings
