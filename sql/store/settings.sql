-- What the wrapper needs to know of a file. One row.
SELECT
    format_version,
    views_release,
    scale_low,
    scale_high,
    feedback = 'implicit' AS implicit,
    coalesce(chosen_model, if(feedback = 'implicit', 'taste', 'collab')) AS default_model,
    list_depth,
    lists_built_at IS NOT NULL AS has_lists,
    lists_key,
    file_token,
    typeof((SELECT user_id FROM ratings WHERE FALSE)) AS user_type,
    typeof((SELECT movie_id FROM ratings WHERE FALSE)) AS movie_type
FROM recsys_internal.settings
