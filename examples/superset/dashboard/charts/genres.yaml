slice_name: Ratings by genre
viz_type: echarts_timeseries_bar
params:
  viz_type: echarts_timeseries_bar
  x_axis: genre
  metrics:
  - {expressionType: SQL, sqlExpression: sum(n_ratings), label: Ratings}
  groupby: []
  x_axis_sort: Ratings
  x_axis_sort_asc: false
  xAxisLabelRotation: 45
  show_legend: false
  y_axis_format: SMART_NUMBER
  row_limit: 100
uuid: 244a7e3c-30e5-5704-a2ae-eb56d2b2f7e5
dataset_uuid: 23159ae6-62b3-5803-8743-a31b2d049d8c
version: 1.0.0
