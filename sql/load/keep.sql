-- Store a query's rows until the connection closes.
CREATE OR REPLACE TEMP TABLE {{ table }} AS
{{ query }}
