-- Statements as a PL/pgSQL block, in which a column may be called `found`.
-- noqa: disable=PRS,LXR
#variable_conflict use_column
BEGIN
{{ statements }}
END
