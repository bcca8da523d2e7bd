-- Add the rows of one block of ids.
USE recsys_file;
SET VARIABLE first_id = {{ first }};
SET VARIABLE last_id = {{ last }};
INSERT INTO {{ table }}
{{ query }}
