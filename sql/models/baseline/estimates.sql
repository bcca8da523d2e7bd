-- The same rows, each with global mean + movie bias + user bias. An unknown movie or user has no bias.
{{ config(inline=true, name=of.name ~ '_with_baseline') }}
SELECT given.*, overall.mean_rating + coalesce(of_movie.bias, 0) + coalesce(of_user.bias, 0) AS baseline
FROM {{ of }} AS given
LEFT JOIN {{ ref('movie_biases', sweep=sweeps) }} AS of_movie ON given.movie_id = of_movie.movie_id
LEFT JOIN {{ ref('user_biases', who=who, sweep=sweeps) }} AS of_user ON given.user_id = of_user.user_id
CROSS JOIN {{ ref('global_mean') }} AS overall
