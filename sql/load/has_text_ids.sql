-- Whether any user id, and any movie id, is other than a plain integer. One row.
SELECT
    count(user_text) > 0
    {% for part in users %}
    OR EXISTS (SELECT 1 FROM {{ part }}
WHERE load_listed AND load_integer(load_key) IS NULL)
    {% endfor %}
    AS users_are_text,
    count(movie_text) > 0
    {% for part in movies %}
    OR EXISTS (SELECT 1 FROM {{ part }}
WHERE load_listed AND load_integer(load_key) IS NULL)
    {% endfor %}
    AS movies_are_text
FROM load_staged
