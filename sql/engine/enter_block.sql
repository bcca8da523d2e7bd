-- Set a connection up for one block of ids.
USE recsys_file;
SET perfect_ht_threshold = {{ bits }};
SET VARIABLE first_id = {{ first }};
SET VARIABLE last_id = {{ last }};
