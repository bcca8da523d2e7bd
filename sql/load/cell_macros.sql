-- How one cell of text is read. These macros last as long as the connection.
-- noqa: disable=CP05

-- Without padding, and with accents spelled one way.
CREATE OR REPLACE TEMP MACRO load_clean(cell) AS
nfc_normalize(trim(coalesce(cell, ''), ' ' || chr(0) || chr(9) || chr(10) || chr(13) || chr(160) || chr(65279)));

-- The integer that is spelled exactly so, or NULL: '007' is not 7.
CREATE OR REPLACE TEMP MACRO load_is_integer(cell) AS
try_cast(cell AS BIGINT)::VARCHAR = cell;

CREATE OR REPLACE TEMP MACRO load_integer(cell) AS
if(load_is_integer(cell), try_cast(cell AS BIGINT), NULL);

-- An id. `points` says that the column was once floating-point, and spells 12 as 12.0.
CREATE OR REPLACE TEMP MACRO load_id(cell, points) AS
if(points, regexp_replace(load_clean(cell), '^(-?\d+)\.0+$', '\1'), load_clean(cell));

-- The id in a label such as '1: Toy Story (1995)', or else the whole label.
CREATE OR REPLACE TEMP MACRO load_label_id(label) AS
regexp_replace(label, '(?s)^(\d+):\p{Zs}.*', '\1');

-- A finite number, with a decimal point or comma, or NULL. Yes is 1 and no is 0.
-- Counts are whole, so their marks group thousands.
CREATE OR REPLACE TEMP MACRO load_number(cell, is_count) AS
CASE
    WHEN is_count AND regexp_full_match(load_clean(cell), '[1-9]\d{0,2}([,\p{Zs}]\d{3})+')
        THEN regexp_replace(cell, '\D', '', 'g')::DOUBLE
    WHEN isfinite(try_cast(cell AS DOUBLE)) AND NOT contains(cell, '_') THEN try_cast(cell AS DOUBLE)
    WHEN regexp_full_match(load_clean(cell), '[-−+]?\d{0,15}[.,]?\d+')
        THEN try_cast(translate(load_clean(cell), ',−', '.-') AS DOUBLE)
    WHEN lower(cell) IN ('true', 'yes') THEN 1
    WHEN lower(cell) IN ('false', 'no') THEN 0
END;
