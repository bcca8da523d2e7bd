-- Release the original after a write to its copy.
DETACH recsys_held
