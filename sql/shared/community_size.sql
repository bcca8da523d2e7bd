-- One row.
SELECT
    (SELECT count(*) FROM {{ ref('user_totals', who='ratings') }}) AS n_users,
    count(*) AS n_movies,
    coalesce(sum(n_ratings), 0)::BIGINT AS n_ratings
FROM {{ ref('movie_totals') }}
