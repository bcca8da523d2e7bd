"""The SQL templates, installed as `recsys_db.sql`."""
