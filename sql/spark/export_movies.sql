-- Write the tables that describe movies as Parquet files, for Spark to read.
{% for table in ['movies', 'movie_genres'] %}
COPY (SELECT * REPLACE (movie_id::{{ type }} AS movie_id) FROM main.{{ table | name }}) TO {{ files[table] }} (FORMAT parquet);
{% endfor %}
COPY main.genres TO {{ files['genres'] }} (FORMAT parquet);
