slice_name: Their list, with reasons
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [rank, title, predicted_rating, reason]
  order_by_cols: ['["rank", true]']
  row_limit: 10
  show_cell_bars: false
  column_config:
    predicted_rating: {d3NumberFormat: .2f, d3SmallNumberFormat: .2f}
  allow_render_html: false
  adhoc_filters:
  - {expressionType: SQL, clause: WHERE, sqlExpression: rank <= 10}
uuid: da9ce4ca-6a3f-5cf8-af9c-19fd0fe3ee34
dataset_uuid: 20a27fb3-0aff-5b38-b7c0-77eeac3dbb63
version: 1.0.0
