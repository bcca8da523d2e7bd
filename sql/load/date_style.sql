-- What a column of dates shows as a whole: spreadsheet day numbers, YYYYMMDD, or day or month first.
-- One row; '' when there is no such sign.
WITH spellings AS (
    SELECT DISTINCT load_clean(date_cell) AS cell FROM ({{ entries }}) AS entries
)

SELECT
    CASE
        WHEN bool_and(coalesce(load_number(cell, FALSE) BETWEEN 30000 AND 60000, FALSE)) THEN 'serial'
        WHEN bool_and(regexp_full_match(cell, '(19|20)\d\d[01]\d[0-3]\d(\d{6})?')) THEN 'compact'
        WHEN bool_or(regexp_matches(cell, '^\D*(1[3-9]|[23]\d)[-/.\s]+\d\d?[-/.,\s]')) THEN 'dmy'
        WHEN bool_or(regexp_matches(cell, '^\D*\d\d?[-/.\s]+(1[3-9]|[23]\d)[-/.,\s]')) THEN 'mdy'
        ELSE ''
    END AS style
FROM spellings
WHERE cell <> ''
