"""The demo sample, installed as `recsys_db.data`."""
