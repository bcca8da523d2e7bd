-- A result as text for a terminal: fractions to four decimals, times to the second.
SELECT
    CASE
        WHEN typeof(COLUMNS(*)) IN ('DOUBLE', 'FLOAT') THEN printf('%.4f', TRY_CAST(COLUMNS(*)::VARCHAR AS DOUBLE))
        WHEN typeof(COLUMNS(*)) = 'TIMESTAMP' THEN left(COLUMNS(*)::VARCHAR, 19)
        ELSE COLUMNS(*)::VARCHAR
    END
FROM {{ table }}
