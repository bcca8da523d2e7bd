-- The normal equations of a user's ridge regression: matrix * vector = pull + prior_pull. One row per user.
SELECT
    user_id,
    list_transform(
        features,
        lambda a, i: list_transform(features, lambda b, j: list_dot_product(a, b) + if(i = j, doubts[i] + ridge[i], 0))
    ) AS matrix,
    pull,
    list_transform(centre, lambda x, k: ridge[k] * x) AS prior_pull
FROM (
    SELECT
        user_id,
        [{% for k in range(1, factors + 2) %}list(features[{{ k }}]){% if not loop.last %}, {% endif %}{% endfor %}] AS features,
        [{% for k in range(1, factors + 2) %}sum(doubts[{{ k }}]){% if not loop.last %}, {% endif %}{% endfor %}] AS doubts,
        [{% for k in range(1, factors + 2) %}sum(pull[{{ k }}]){% if not loop.last %}, {% endif %}{% endfor %}] AS pull
    FROM {{ ref('evidence') }}
    GROUP BY user_id
) AS sums
CROSS JOIN {{ ref('user_prior') }}
