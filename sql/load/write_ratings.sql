-- Replace `ratings` with the staged rows. Their order lets a filter on user_id skip most of the table.
CREATE OR REPLACE TABLE main.ratings AS
SELECT user_id, movie_id, rating, rated_at
FROM load_ratings
ORDER BY user_id, movie_id;

DROP TABLE load_staged;

ALTER TABLE main.ratings ADD PRIMARY KEY (user_id, movie_id);
