table_name: user_stats
columns:
- {column_name: user_id, verbose_name: User, type: BIGINT, groupby: true, filterable: true}
metrics: []
uuid: 07240a4a-6da1-5a86-b990-d42b85ea05cf
database_uuid: 714d3573-10ff-5699-b1cc-d5156ef8e5b2
version: 1.0.0
