table_name: evaluations
columns:
- {column_name: model, verbose_name: Model, type: VARCHAR, groupby: true, filterable: true}
- {column_name: ndcg, verbose_name: nDCG, type: DOUBLE, groupby: true, filterable: true}
- {column_name: ndcg_low, verbose_name: 95% from, type: DOUBLE, groupby: true, filterable: true}
- {column_name: ndcg_high, verbose_name: 95% to, type: DOUBLE, groupby: true, filterable: true}
- {column_name: rmse, verbose_name: RMSE, type: DOUBLE, groupby: true, filterable: true}
- {column_name: is_latest, verbose_name: Latest run, type: BOOLEAN, groupby: true, filterable: true}
metrics: []
uuid: 0b58b2b0-3195-5770-a16f-1b75d1664245
database_uuid: 714d3573-10ff-5699-b1cc-d5156ef8e5b2
version: 1.0.0
