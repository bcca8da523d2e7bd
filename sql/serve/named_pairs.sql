-- Everyone being served, with each of the named movies. One row per (user_id, movie_id).
SELECT served.user_id, named.movie_id
FROM {{ ref('people') }} AS served
CROSS JOIN (SELECT DISTINCT unnest({{ ids }}::{{ movie_type }}[]) AS movie_id) AS named
