-- Cut the numbers into ranges, each to be compared with all numbers up to its last. One row per range.
-- If an eighth of all pairs may meet, a range's pairs fit an array of 2^bits; if not, it has about `cells` pairs.
-- No range has much more than a 16th of the work, so that threads finish together. Setting up an array is work too.
{% from 'similarity/axis.jinja' import subject, through with context %}
SELECT min(number) AS first_id, max(number) AS last_id, sum(work) + {{ 2 * 2 ** bits }} AS work
FROM (
    SELECT
        *,
        (sum(work) OVER (PARTITION BY block ORDER BY number) - work) // greatest(sum(work) OVER () // 16, {{ cells }}) AS turn
    FROM (
        SELECT
            number,
            pair_rows + 8 * pairs AS work,
            greatest(ceil(log2(number + 2))::BIGINT, {{ (bits + 1) // 2 }}) AS width,
            CASE
                WHEN 8 * sum(pairs) OVER () >= sum(number) OVER ()
                    THEN [width, ((1 << width) - 2 - number) // ((1 << ({{ bits }} - width)) - 2)]
                ELSE [sum(pairs) OVER (ORDER BY number) // {{ cells }}]
            END AS block
        FROM (
            SELECT
                {{ subject }} AS number,
                -- Its ratings meet those of the lower numbers, which are this share of all ratings.
                sum(sum(totals.n_ratings)) OVER (ORDER BY number) / sum(sum(totals.n_ratings)) OVER () AS share,
                (sum(totals.n_ratings) * share)::BIGINT + 1 AS pair_rows,
                least(pair_rows, number) AS pairs
            FROM {{ ref('ratings') }}
            INNER JOIN {{ ref('movie_totals') if axis == 'user' else ref('user_totals', who='ratings') }} AS totals USING ({{ through }})
            GROUP BY {{ subject }}
        ) AS estimates
    ) AS numbered
) AS split
GROUP BY block, turn
ORDER BY first_id
