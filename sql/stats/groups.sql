-- The count, mean and sample standard deviation of ratings by group. One row per combination that has a rating.
-- A rating counts in each of its movie's genres. Ratings with no value for an attribute make a group of their own.
{% set known = {'genre': 'named.name', 'rating': 'given.rating', 'decade': 'movie.year // 10 * 10'} %}
SELECT
    {% for table, column in by %}
    {% if table %}{{ table | sql }}.{{ column | name }}{% else %}{{ known[column] | sql }}{% endif %} AS by_{{ loop.index }},
    {% endfor %}
    count(*) AS count,
    avg(given.rating) AS mean,
    stddev_samp(given.rating) AS std
FROM {{ ref('ratings') }} AS given
LEFT JOIN {{ source('users') }} AS person ON given.user_id = person.user_id
LEFT JOIN {{ source('movies') }} AS movie ON given.movie_id = movie.movie_id
{% if ('', 'genre') in by %}
LEFT JOIN {{ ref('movie_genres') }} AS tags ON given.movie_id = tags.movie_id
LEFT JOIN {{ source('genres') }} AS named ON tags.genre_id = named.genre_id
{% endif %}
GROUP BY ALL
