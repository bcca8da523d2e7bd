-- How many movies are in the head and in the tail, and their share of all ratings. One row per statistic.
WITH ordered AS (
    SELECT
        n_ratings,
        n_ratings / sum(n_ratings) OVER () AS share,
        (row_number() OVER (ORDER BY n_ratings DESC, movie_id ASC) - 1) / count(*) OVER () AS share_of_movies_ahead
    FROM {{ ref('movie_totals') }}
)

{% for percent in [1, 10, 20, 50] %}
SELECT
    {{ loop.index }} AS place,
    'long tail' AS section,
    'most rated {{ percent }}% of movies' AS statistic,
    count(*) AS count,
    sum(share) AS value
FROM ordered
WHERE round(100 * share_of_movies_ahead, 9) < {{ percent }}
UNION ALL
{% endfor %}
SELECT 5 AS place, 'long tail' AS section, 'movies with under 5 ratings' AS statistic, count(*) AS count, coalesce(sum(share), 0) AS value
FROM ordered
WHERE n_ratings < 5
