-- A result's rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front.
COPY (
    SELECT
        if(
            typeof(COLUMNS(*)) = 'VARCHAR' AND regexp_matches(COLUMNS(*)::VARCHAR, {{ formula }}),
            '''' || COLUMNS(*)::VARCHAR,
            COLUMNS(*)::VARCHAR
        )
    FROM {{ table }}
) TO {{ path }} (FORMAT csv, HEADER FALSE)
