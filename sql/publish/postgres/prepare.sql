-- Wait for any other publish to this schema, and create the schema if need be.
-- CREATE SCHEMA IF NOT EXISTS would ask for the privilege even when there is nothing to create.
SET LOCAL client_encoding = 'UTF8';
SET LOCAL client_min_messages = 'error';
SET LOCAL standard_conforming_strings = 'on';
-- noqa: disable=PRS
PERFORM pg_advisory_xact_lock(hashtext('recsys publish'), hashtext({{ schema }}));
PERFORM set_config('lock_timeout', {{ seconds }} || 's', TRUE);
IF to_regnamespace(quote_ident({{ schema }})) IS NULL THEN
    CREATE SCHEMA {{ schema | name }};
END IF;
