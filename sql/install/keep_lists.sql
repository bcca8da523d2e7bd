-- Store everyone's lists, with the checksums that tell later whether they still hold.
CREATE OR REPLACE TABLE recsys_internal.lists AS
SELECT * FROM (
{{ lists }}
) AS computed
ORDER BY user_id, rank;
CREATE OR REPLACE TABLE recsys_internal.list_owners AS
SELECT user_id, latest.checksum FROM main.users AS listed
FULL JOIN (
{{ checksums }}
) AS latest USING (user_id)
ORDER BY user_id;
UPDATE recsys_internal.settings
SET
    list_depth = {{ depth }},
    lists_key = {{ key }},
    lists_built_at = make_timestamp(epoch_us(now())),
    lists_checksum = (
{{ checksum }}
    );
