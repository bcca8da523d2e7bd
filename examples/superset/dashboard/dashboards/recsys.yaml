dashboard_title: Recommendations
slug: recsys
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    type: ROOT
    id: ROOT_ID
    children: [GRID_ID]
  GRID_ID:
    type: GRID
    id: GRID_ID
    children: [ROW-1, ROW-2]
    parents: [ROOT_ID]
  ROW-1:
    type: ROW
    id: ROW-1
    children: [CHART-list, CHART-most_recommended]
    parents: [ROOT_ID, GRID_ID]
    meta: {background: BACKGROUND_TRANSPARENT}
  ROW-2:
    type: ROW
    id: ROW-2
    children: [CHART-models, CHART-genres]
    parents: [ROOT_ID, GRID_ID]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-list:
    type: CHART
    id: CHART-list
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-1]
    meta: {chartId: 1, uuid: da9ce4ca-6a3f-5cf8-af9c-19fd0fe3ee34, sliceName: 'Their list, with reasons', width: 7,
      height: 52}
  CHART-most_recommended:
    type: CHART
    id: CHART-most_recommended
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-1]
    meta: {chartId: 2, uuid: fad2007b-142b-5738-8d5f-f1e357725448, sliceName: Most recommended, width: 5, height: 52}
  CHART-models:
    type: CHART
    id: CHART-models
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-2]
    meta: {chartId: 3, uuid: 6332a2bc-ec63-594b-bf15-45c4d7818e3a, sliceName: Models compared, width: 5, height: 42}
  CHART-genres:
    type: CHART
    id: CHART-genres
    children: []
    parents: [ROOT_ID, GRID_ID, ROW-2]
    meta: {chartId: 4, uuid: 244a7e3c-30e5-5704-a2ae-eb56d2b2f7e5, sliceName: Ratings by genre, width: 7, height: 42}
metadata:
  native_filter_configuration:
  - id: NATIVE_FILTER-user
    name: User
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: 07240a4a-6da1-5a86-b990-d42b85ea05cf
      column: {name: user_id}
    controlValues: {enableEmptyFilter: true, defaultToFirstItem: true, multiSelect: false, searchAllOptions: true,
      sortAscending: true}
    requiredFirst: true
    defaultDataMask:
      extraFormData: {}
      filterState: {}
      ownState: {}
    cascadeParentIds: []
    scope:
      rootPath: [ROOT_ID]
      excluded: [2, 3, 4]
  cross_filters_enabled: false
uuid: 8dc97257-ba0d-5504-bac2-8a213d2083f4
version: 1.0.0
