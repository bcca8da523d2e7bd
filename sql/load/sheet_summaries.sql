-- The edges of a wide table that are the count, sum or mean of the rest, whatever they are called.
-- One row per such edge. The first rows and columns are evidence enough. A count may leave out a marker.
WITH numbers AS (
    SELECT row_number, place, load_number(cell, FALSE) AS number
    FROM (SELECT row_number, unnest(cells) AS cell, generate_subscripts(cells, 1) AS place FROM load_sheet) AS placed
    WHERE cell <> '' AND (row_number <= 200 OR place <= 10)
),

lines AS (
    SELECT edge, if(edge = 'last row', place, row_number) AS line, number,
        CASE edge
            WHEN 'first column' THEN place = 1
            WHEN 'last column' THEN place = {{ width }}
            ELSE row_number = (SELECT max(load_sheet.row_number) FROM load_sheet)
        END AS on_edge
    FROM numbers
    CROSS JOIN (VALUES ('first column'), ('last column'), ('last row')) AS edges (edge)
    WHERE
        if(edge = 'last row', place <= 10, row_number <= 200)
        AND (on_edge OR NOT list_contains({{ unrated }}::DOUBLE[], number))
),

totals AS (
    SELECT
        edge,
        max(number) FILTER (on_edge) AS stated,
        count(*) FILTER (NOT on_edge) AS n,
        count(*) FILTER (NOT on_edge AND number <> (SELECT mode(numbers.number) FROM numbers)) AS n_unmarked,
        sum(number) FILTER (NOT on_edge) AS total,
        min(number) FILTER (NOT on_edge) < max(number) FILTER (NOT on_edge) AS varies
    FROM lines
    GROUP BY edge, line
    HAVING n > 0
),

fits AS (
    SELECT
        edge,
        CASE
            WHEN bool_and(coalesce(stated = n, FALSE)) OR bool_and(coalesce(stated = n_unmarked, FALSE)) THEN 'count'
            WHEN bool_and(coalesce(abs(stated - total) < 0.051, FALSE)) THEN 'sum'
            WHEN bool_and(coalesce(abs(stated - total / n) < 0.051, FALSE)) THEN 'mean'
        END AS summary
    FROM totals
    GROUP BY edge
    HAVING count(*) FILTER (varies) >= 4 AND count(DISTINCT stated) > 1
)

SELECT edge, summary, (SELECT arg_max(label, row_number) FROM load_sheet) AS last_label
FROM fits
WHERE summary IS NOT NULL
ORDER BY edge
