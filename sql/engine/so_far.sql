-- Give a block what the finished ones have found.
CREATE TEMP TABLE so_far AS
{{ query }}
