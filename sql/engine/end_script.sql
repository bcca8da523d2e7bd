-- Keep what a training script left in its temporary table `result`.
CREATE OR REPLACE TABLE {{ target }} AS SELECT * FROM temp.main.result
