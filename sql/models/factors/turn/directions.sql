-- Which way each mover should go: the slope of its penalised error over the curvature, dimension by dimension.
-- The penalty, `ridge`, is noise / the prior's variance, so the data sets it. One row per mover.
SELECT
    *,
    {{ each('(pull_# - doubts_# * value_# - ridge_# * (value_# - lean_# - centre_#)) / (squares_# + ridge_#) AS direction_#') }}
FROM fit
CROSS JOIN (
    SELECT noise.noise, {{ each('value_# AS centre_#, noise.noise / variance_# AS ridge_#') }}
    FROM state
    CROSS JOIN noise
    WHERE side = mover AND role = 'prior'
) AS usual
