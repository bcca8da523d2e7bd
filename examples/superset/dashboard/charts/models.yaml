slice_name: Models compared
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [model, ndcg, ndcg_low, ndcg_high, rmse]
  order_by_cols: ['["ndcg", false]']
  row_limit: 100
  show_cell_bars: false
  column_config:
    ndcg: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    ndcg_low: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    ndcg_high: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    rmse: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
  allow_render_html: false
  adhoc_filters:
  - {expressionType: SQL, clause: WHERE, sqlExpression: is_latest}
uuid: 6332a2bc-ec63-594b-bf15-45c4d7818e3a
dataset_uuid: 0b58b2b0-3195-5770-a16f-1b75d1664245
version: 1.0.0
