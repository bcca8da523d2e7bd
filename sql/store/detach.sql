-- Let go of the file, and of the working tables.
DETACH DATABASE IF EXISTS recsys_file;
DETACH DATABASE IF EXISTS recsys_rewritten;
ATTACH ':memory:' AS recsys_nowhere;
USE recsys_nowhere;
DETACH memory;
ATTACH ':memory:' AS memory;
USE memory;
DETACH recsys_nowhere;
