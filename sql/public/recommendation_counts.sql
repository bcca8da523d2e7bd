-- How often each movie is in the top 10 of `recommendations`. One row per movie, also those never recommended.
{{ config(about={
    'n_recommended': 'How many users have the movie in their top 10',
    'share_of_users': 'That number as a share of all users, from 0 to 1',
    'avg_rank': "The movie's mean place in those lists",
    'n_ratings': 'How many ratings the movie has',
}) }}
{% set unstored = ref('serve/few_people', of=ref('serve/live_users' if has_lists else 'people')) %}
{% set live = ref('serve/lists', plan=plan.using(bind={'people': unstored})) %}
{% set lists = ref('serve/joined_lists', first=ref('serve/stored_lists'), second=live) if has_lists else live %}
SELECT
    totals.movie_id,
    named.title,
    count(listed.rank) AS n_recommended,
    count(listed.rank) / (SELECT greatest(count(*), 1) FROM {{ ref('people') }}) AS share_of_users,
    avg(listed.rank) AS avg_rank,
    totals.n_ratings
FROM {{ ref('catalogue') }} AS totals
LEFT JOIN main.movies AS named ON totals.movie_id = named.movie_id
LEFT JOIN {{ lists }} AS listed ON totals.movie_id = listed.movie_id AND listed.rank <= 10
GROUP BY totals.movie_id, named.title, totals.n_ratings
ORDER BY n_recommended DESC, totals.movie_id ASC
