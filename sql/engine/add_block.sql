-- Add the rows of one block of ids. The caller commits.
USE recsys_file;
SET perfect_ht_threshold = {{ bits }};
SET VARIABLE first_id = {{ first }};
SET VARIABLE last_id = {{ last }};
BEGIN;
INSERT INTO {{ table }}
{{ query }}
