-- Statements as a PL/pgSQL block, in which a column may be called `found`.
#variable_conflict use_column
BEGIN
{{ statements }}
END
