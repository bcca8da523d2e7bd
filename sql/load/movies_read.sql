-- The movies of one file, with a year and a list of genres. One row per movie.
-- Genres are set apart by '|', else by ',' or ';', or are a list of names or of objects with a name.
WITH described AS (
    SELECT NULL::VARCHAR AS title, NULL::VARCHAR AS year, NULL::VARCHAR[] AS load_genre_cells
    WHERE FALSE
    UNION ALL BY NAME
    SELECT * FROM ({{ descriptions }}) AS descriptions
),

split AS (
    SELECT
        * EXCLUDE (load_genre_cells),
        flatten(list_transform(load_genre_cells, LAMBDA cell: CASE
            WHEN regexp_matches(cell, '^\s*\[\s*\{')
                THEN regexp_extract_all(cell, 'name[''"]?: ?[''"]?([^,}]*?)[''"]?[,}]', 1)
            WHEN regexp_full_match(cell, '\[(|[''"].*[''"]|[^\[\]]*)\]')
                THEN list_transform(string_split(cell[2:-2], ','), LAMBDA item: trim(item, ' ''"'))
            WHEN contains(cell, '|') OR {{ has_bars }} THEN string_split(cell, '|')
            ELSE string_split_regex(cell, '[,;]')
        END)) AS load_genres
    FROM described
)

SELECT * REPLACE (
    replace(title, chr(160), ' ') AS title,
    coalesce(
        try_cast(regexp_extract(year, '\b\d{4}\b') AS INTEGER),
        try_cast(regexp_extract(title, '\((\d{4})([-–]\d{0,4})?\)+$', 1) AS INTEGER)
    ) AS year,
    list_filter(
        list_transform(load_genres, LAMBDA item: rtrim(load_clean(item), '.')),
        LAMBDA item: lower(item) NOT IN ('', '(no genres listed)', 'unknown', '\n', 'n/a')
    ) AS load_genres
)
FROM split
