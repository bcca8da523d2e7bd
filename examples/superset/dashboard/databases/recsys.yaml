database_name: recsys
sqlalchemy_uri: duckdb:///recsys.duckdb
expose_in_sqllab: true
allow_csv_upload: false
extra:
  engine_params:
    connect_args: {read_only: true}
uuid: 714d3573-10ff-5699-b1cc-d5156ef8e5b2
version: 1.0.0
