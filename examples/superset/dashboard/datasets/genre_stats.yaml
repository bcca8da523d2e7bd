table_name: genre_stats
columns:
- {column_name: genre, verbose_name: Genre, type: VARCHAR, groupby: true, filterable: true}
- {column_name: n_ratings, verbose_name: Ratings, type: BIGINT, groupby: true, filterable: true}
- {column_name: avg_rating, verbose_name: Mean rating, type: DOUBLE, groupby: true, filterable: true}
metrics: []
uuid: 23159ae6-62b3-5803-8743-a31b2d049d8c
database_uuid: 714d3573-10ff-5699-b1cc-d5156ef8e5b2
version: 1.0.0
