-- The normal equations of a user's ridge regression: matrix * vector = pull + prior_pull. One row per user.
{% from 'models/factors/parts.jinja' import each with context %}
SELECT
    user_id,
    list_transform( -- noqa: PRS
        features,
        LAMBDA a, i: list_transform(features, LAMBDA b, j: list_dot_product(a, b) + if(i = j, doubts[i] + ridge[i], 0))
    ) AS matrix,
    pull,
    list_transform(centre, LAMBDA x, k: ridge[k] * x) AS prior_pull -- noqa: PRS
FROM (
    SELECT
        user_id,
        [{{ each('list(features[# + 1])') }}] AS features,
        [{{ each('sum(doubts[# + 1])') }}] AS doubts,
        [{{ each('sum(pull[# + 1])') }}] AS pull
    FROM {{ ref('evidence') }}
    GROUP BY user_id
) AS sums
CROSS JOIN {{ ref('user_prior') }}
