-- The users, or the movies, whose turn it is. One row per node.
SELECT * EXCLUDE (mover, noise)
FROM state
WHERE side = mover AND role = 'node' AND turn < {{ last_turn }}
