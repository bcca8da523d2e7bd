-- The rows that the pair statistics join, and the rows of each side. One row.
SELECT coalesce(sum(x_rows * y_rows), 0) AS joined_rows, coalesce(sum(x_rows), 0) AS x_total, coalesce(sum(y_rows), 0) AS y_total
FROM (
    SELECT count(*) FILTER (WHERE side = 1) AS x_rows, count(*) FILTER (WHERE side = 2) AS y_rows
    FROM (
        {% for table, column in sides %}
        {% if not loop.first %}
        UNION ALL
        {% endif %}
        SELECT {{ column | name }} AS shared, {{ loop.index }} AS side FROM {{ table | name }}
        {% endfor %}
    ) AS both_sides
    GROUP BY shared
) AS counted
