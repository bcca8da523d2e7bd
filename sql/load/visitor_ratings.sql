-- A visitor's ratings on the database's scale. One row per movie; a NULL rating is watched but unrated.
-- The ends of one scale go to the ends of the other. Implicit feedback has no dislikes, so those are only seen.
WITH shares AS (
    SELECT *, (rating - {{ theirs[0] }}) / ({{ theirs[1] }} - {{ theirs[0] }}) AS share
    FROM load_matched
    WHERE movie_id IS NOT NULL
    QUALIFY row_number() OVER (
        PARTITION BY movie_id ORDER BY rating IS NULL ASC, rated_at DESC NULLS LAST, place DESC
    ) = 1
)

SELECT
    movie_id,
    {% if implicit %}
    if(share < 0.5, NULL, 1)::DOUBLE AS rating,
    {% else %}
    round({{ ours[0] }} + share * ({{ ours[1] }} - {{ ours[0] }}), 9) AS rating,
    {% endif %}
    rated_at
FROM shares
ORDER BY movie_id
