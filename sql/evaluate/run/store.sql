-- Store a finished run from its files. A model's predictions, lists and curves replace its earlier ones.
-- Users who have left the file while the run was computed are left out.
SET VARIABLE run_id = (SELECT coalesce(max(run_id), 0) + 1 FROM recsys_internal.evaluation_metrics);

INSERT INTO recsys_internal.evaluation_metrics BY NAME
SELECT getvariable('run_id') AS run_id, make_timestamp(epoch_us(now())) AS run_at, {{ checksum }} AS checksum, *
FROM read_parquet({{ files.metrics }});

{% for part in ['predictions', 'lists', 'curves'] if part in files %}
DELETE FROM recsys_internal.evaluation_{{ part | sql }}
WHERE model IN (SELECT latest.model FROM read_parquet({{ files.metrics }}) AS latest);

INSERT INTO recsys_internal.evaluation_{{ part | sql }} BY NAME
SELECT getvariable('run_id') AS run_id, *
{% if part == 'curves' %}
FROM read_parquet({{ files[part] }});
{% else %}
FROM read_parquet({{ files[part] }})
ANTI JOIN (
    SELECT user_id FROM read_parquet({{ files.users }})
    EXCEPT
    SELECT user_id FROM ({{ known_users }}) AS known
) AS gone USING (user_id);
{% endif %}
{% endfor %}
