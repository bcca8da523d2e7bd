"""Settings for a throwaway Superset on loopback. `run.py` gives it a new folder and secret key each time."""

TALISMAN_ENABLED = True
TALISMAN_CONFIG = {
    "force_https": False,
    "session_cookie_secure": False,
    # Superset's own policy lets its page fetch a tracking pixel. This one allows no other host.
    "content_security_policy": {"default-src": ["'self'", "'unsafe-inline'", "'unsafe-eval'", "data:", "blob:"]},
}
