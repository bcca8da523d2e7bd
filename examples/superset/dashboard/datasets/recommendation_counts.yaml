table_name: recommendation_counts
columns:
- {column_name: title, verbose_name: Title, type: VARCHAR, groupby: true, filterable: true}
- {column_name: n_recommended, verbose_name: In top 10s, type: BIGINT, groupby: true, filterable: true}
- {column_name: n_ratings, verbose_name: Ratings, type: BIGINT, groupby: true, filterable: true}
metrics: []
uuid: 127ed703-c0a5-520d-ae29-c44618d2fa5f
database_uuid: 714d3573-10ff-5699-b1cc-d5156ef8e5b2
version: 1.0.0
