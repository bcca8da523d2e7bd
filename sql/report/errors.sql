-- Some models' latest RMSE within groups of users or movies, in the groups' order. One row per (label, model).
-- `grouping` gives the id, `label` and `place` of each member. Only the groups with the most predictions are kept.
SELECT label, model, rmse, n
FROM (
    SELECT
        member.label,
        predicted.model,
        sqrt(avg(predicted.error ** 2)) AS rmse,
        count(*) AS n,
        min(member.place) AS place,
        sum(count(*)) OVER (PARTITION BY member.label) AS size
    FROM main.evaluation_predictions AS predicted
    INNER JOIN ({{ grouping }}) AS member USING ({{ id | name }})
    WHERE list_contains({{ models }}, predicted.model)
    GROUP BY member.label, predicted.model
) AS measured
QUALIFY dense_rank() OVER (ORDER BY size DESC, label ASC) <= {{ most }}
ORDER BY place, label, model
