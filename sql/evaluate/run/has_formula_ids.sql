-- Whether a spreadsheet would take any id for a formula. One row.
SELECT bool_or(regexp_matches(user_id::VARCHAR, {{ formula }}) OR regexp_matches(movie_id::VARCHAR, {{ formula }})) AS found
FROM {{ marked }}
