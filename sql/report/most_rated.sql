-- The most rated movies, with those that have the same genres side by side. One row per movie.
SELECT chart.movie_id, coalesce(any_value(chart.title), chart.movie_id::VARCHAR) AS title
FROM (
    SELECT movie_id, title FROM main.movie_stats
    WHERE n_ratings > 0
    ORDER BY n_ratings DESC, movie_id ASC LIMIT {{ most }}
) AS chart
LEFT JOIN main.movie_genres AS tags ON chart.movie_id = tags.movie_id
GROUP BY chart.movie_id
ORDER BY list(tags.genre_id ORDER BY tags.genre_id), chart.movie_id
