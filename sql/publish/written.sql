-- What was written, and where. One row per table.
SELECT unnest({{ names }}) AS name, unnest({{ sizes }})::BIGINT AS n_rows, unnest({{ places }}) AS written_to
