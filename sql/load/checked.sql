-- The entries of one file, parsed. One row per rating; `problem` is NULL unless the row is refused.
-- An id is held as a number if it is a plain integer, else as text.
-- Only the ids that are not plain integers as they stand pay for cleaning.
WITH cleaned AS (
    SELECT
        *,
        if(load_is_integer(user_cell), NULL, load_id(user_cell, {{ points[0] }})) AS user_cleaned,
        if(load_is_integer(movie_cell), NULL, load_id(movie_cell, {{ points[1] }})) AS movie_cleaned
    FROM ({{ entries }}) AS entries
),

numbered AS (
    SELECT
        *,
        if(user_cleaned IS NULL, try_cast(user_cell AS BIGINT), load_integer(user_cleaned)) AS user_number,
        if(movie_cleaned IS NULL, try_cast(movie_cell AS BIGINT), load_integer(movie_cleaned)) AS movie_number,
        load_number(rating_cell, {{ is_count }}) AS number,
        {% if date_style is none %}
        NULL::TIMESTAMP AS rated_at
        {% else %}
        load_time(date_cell, {{ date_style }}) AS rated_at
        {% endif %}
    FROM cleaned
),

parsed AS (
    SELECT
        *,
        if(user_number IS NULL, user_cleaned, NULL) AS user_text,
        if(movie_number IS NULL, movie_cleaned, NULL) AS movie_text,
        if(list_contains({{ unrated_numbers }}::DOUBLE[], number), NULL, number) AS rating
    FROM numbered
)

SELECT
    *,
    CASE
        WHEN if(surplus = '', FALSE, load_clean(surplus) <> '') THEN 'surplus'
        WHEN user_text = '' THEN 'no user'
        WHEN movie_cell IS NULL OR rating_cell IS NULL THEN 'short'
        WHEN movie_text = '' THEN 'no movie'
        WHEN contains(user_text, chr(10)) OR contains(movie_text, chr(10)) THEN 'broken id'
        WHEN regexp_full_match(user_text, '\d[.,]\d+E\+\d+', 'i') THEN 'rounded user'
        WHEN regexp_full_match(movie_text, '\d[.,]\d+E\+\d+', 'i') THEN 'rounded movie'
        WHEN {{ integer_ids[0] }} AND user_number IS NULL THEN 'text user'
        WHEN {{ integer_ids[1] }} AND movie_number IS NULL THEN 'text movie'
        WHEN
            if(number IS NULL, NOT list_contains({{ [''] + unrated_words }}, lower(load_clean(rating_cell))), FALSE)
            THEN 'not a number'
        WHEN rating < {{ scale[0] }}::DOUBLE OR rating > {{ scale[1] }}::DOUBLE THEN 'off the scale'
        WHEN {{ is_count }} AND rating < 0 THEN 'negative count'
        WHEN if(rated_at IS NULL AND date_cell IS NOT NULL, load_clean(date_cell) <> '', FALSE) THEN 'not a date'
    END AS problem
FROM parsed
