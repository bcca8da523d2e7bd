-- What the tables hold. One row.
SELECT
    (SELECT count(rating) FROM main.ratings) AS ratings,
    (SELECT count(*) - count(rating) FROM main.ratings) AS unrated,
    (SELECT count(*) FROM main.users) AS users,
    (SELECT count(*) FROM main.movies) AS movies,
    (SELECT count(*) - count(title) FROM main.movies) AS untitled,
    (SELECT count(*) FROM main.genres) AS genres,
    scale_stated
FROM recsys_internal.settings
