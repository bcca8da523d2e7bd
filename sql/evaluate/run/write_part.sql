-- Write a part of a split as a file that `recsys load` and `recsys evaluate --test` read. Gives its number of rows.
COPY (
    SELECT user_id, movie_id, rating{% if with_times %}, rated_at{% endif %} FROM (
{{ query }}
    ) AS part
    ORDER BY user_id, movie_id
) TO {{ path }} (FORMAT {{ format | sql }})
