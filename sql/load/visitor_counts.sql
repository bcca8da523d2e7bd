-- How a visitor's file fared. One row.
SELECT
    (SELECT count(rating) FROM {{ table }}) AS rated,
    (SELECT count(*) - count(rating) FROM {{ table }}) AS unrated,
    coalesce(list(label ORDER BY place), []) AS unmatched
FROM (
    SELECT label, min(place) AS place
    FROM load_matched
    WHERE movie_id IS NULL
    GROUP BY label
) AS labels
