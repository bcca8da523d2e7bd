-- A view.
CREATE OR REPLACE VIEW {{ name }} AS
{{ query }}
