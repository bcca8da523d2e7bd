-- The first row of a movies or users file that has no id or too many cells. At most one row.
SELECT row_number, load_clean(surplus) AS surplus
FROM ({{ rows }}) AS filled
WHERE load_clean({{ id }}) = '' OR load_clean(surplus) <> '' OR {{ needed }} IS NULL
LIMIT 1  -- noqa: AM09
