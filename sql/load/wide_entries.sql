-- The filled cells of a wide table. One row per rating, still as text.
-- Here a blank, or a value given as unrated, is a movie that the user has not seen.
WITH filled AS (
    SELECT row_number, label AS row_label, ({{ labels }})[place] AS column_label, cell, surplus
    FROM (
        SELECT row_number, label, surplus, unnest(cells) AS cell, generate_subscripts(cells, 1) AS place
        FROM load_sheet
    ) AS placed
    WHERE
        CASE
            WHEN cell = '' OR list_contains({{ unrated_numbers }}::DOUBLE[], load_number(cell, FALSE)) THEN FALSE
            WHEN try_cast(cell AS DOUBLE) BETWEEN -1e9 AND 1e9 THEN TRUE
            ELSE NOT list_contains({{ [''] + unrated_words }}, lower(load_clean(cell)))
        END
)

SELECT
    row_number,
    {{ ('row_label' if users_in_rows else 'column_label') | name }} AS user_cell,
    {{ ('column_label' if users_in_rows else 'row_label') | name }} AS movie_label,
    if({{ labels_have_ids }}, load_label_id(movie_label), movie_label) AS movie_cell,
    cell AS rating_cell,
    NULL::VARCHAR AS date_cell,
    column_label AS rating_column,
    surplus
FROM filled
