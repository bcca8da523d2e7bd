-- Add a rating, or replace the user's earlier one of that movie.
INSERT OR REPLACE INTO ratings (user_id, movie_id, rating, rated_at)
SELECT {{ user }}, {{ movie }}, {{ rating }}, {{ now }} AS rated_at;
INSERT OR IGNORE INTO users (user_id) VALUES ({{ user }});
