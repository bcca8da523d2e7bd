-- The file's own bookkeeping, kept out of `main` so that BI tools show only what is meant for them.
CREATE SCHEMA IF NOT EXISTS recsys_internal;

-- One row.
CREATE TABLE recsys_internal.settings (
    format_version INTEGER,
    views_release VARCHAR,
    scale_low DOUBLE DEFAULT 1,
    scale_high DOUBLE DEFAULT 5,
    scale_stated BOOLEAN DEFAULT FALSE,
    feedback VARCHAR DEFAULT 'explicit',
    chosen_model VARCHAR,
    list_depth INTEGER DEFAULT 50,
    loaded_at TIMESTAMP,
    lists_built_at TIMESTAMP,
    lists_checksum HUGEINT,
    lists_key VARCHAR,
    file_token VARCHAR
);
INSERT INTO recsys_internal.settings (format_version, views_release, file_token)
VALUES ({{ format_version }}, {{ release }}, left(md5(uuid()::VARCHAR), 12));

-- One row per model that has views. `changes` is a JSON object of the parameters that differ from `base`'s;
-- `template` is the source of a user's own model.
CREATE TABLE recsys_internal.installed_models (
    name VARCHAR PRIMARY KEY,
    base VARCHAR,
    changes VARCHAR DEFAULT '{}',
    template VARCHAR
);
INSERT INTO recsys_internal.installed_models (name, base)
VALUES ('collab', 'collab'), ('content', 'content'), ('hybrid', 'hybrid'), ('popular', 'popular');

-- One row per view and macro of ours. Anything else in the file is the user's.
CREATE TABLE recsys_internal.own_objects (schema_name VARCHAR, name VARCHAR, kind VARCHAR, digest VARCHAR);

-- One row per model and table that holds a step of it, with the checksum of the ratings it was made from.
CREATE TABLE recsys_internal.trained_tables (
    step_key VARCHAR, model VARCHAR, name VARCHAR, built_at TIMESTAMP, checksum HUGEINT
);
