slice_name: Most recommended
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [title, n_recommended, n_ratings]
  order_by_cols: ['["n_recommended", false]']
  row_limit: 10
  show_cell_bars: false
  column_config: {}
  allow_render_html: false
uuid: fad2007b-142b-5738-8d5f-f1e357725448
dataset_uuid: 127ed703-c0a5-520d-ae29-c44618d2fa5f
version: 1.0.0
