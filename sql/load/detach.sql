-- Close a file that attach.sql opened.
DETACH DATABASE IF EXISTS {{ alias | name }}  -- noqa: PRS
