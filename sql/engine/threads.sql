-- Set how many threads work on one query, the caller's included.
SET threads = {{ threads }}
