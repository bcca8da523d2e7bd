-- The values of the attribute that goes across, as text and in order: one more than `most` at the most.
SELECT heading::VARCHAR AS label
FROM (SELECT DISTINCT by_{{ position }} AS heading FROM {{ of }}) AS found
ORDER BY heading
LIMIT {{ most }} + 1
