-- A view. DuckDB would read a temporary table of the caller's in place of the file's, so then it fails.
-- `temp.main.<table>.<key>` binds to such a table if there is one, and else to the struct. Nothing is left of it at run time.
CREATE OR REPLACE VIEW {{ name }} AS
SELECT * FROM (
{{ query }}
) AS own
WHERE CASE
    {% for table, key in [('ratings', 'user_id'), ('users', 'user_id'), ('movies', 'movie_id'), ('movie_genres', 'movie_id'), ('genres', 'genre_id')] %}
    WHEN typeof((
        SELECT temp.main.{{ table | sql }}.{{ key | sql }} FROM main.{{ table | sql }}, (SELECT {{ {'main': {table: {key: true} } } }} AS temp)
    )) <> 'BOOLEAN' THEN error({{ 'Your temporary table or view ' ~ table ~ ' hides the one that recsys reads. Give it another name.' }})
    {% endfor %}
    ELSE TRUE
END
