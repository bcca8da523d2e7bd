"""A PostgreSQL URL, whose password must reach the server and nothing else."""

from __future__ import annotations

import os
import re
from urllib.parse import unquote

from recsys_db.errors import UsageError

SECONDS_TO_CONNECT = 15
FORM = (
    "Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE. Percent-encode special characters in the "
    "password (@ as %40, / as %2F, % as %25, & as %26, a space as %20), or leave it out and set PGPASSWORD."
)
# A second @, or a / before the first, would make libpq read part of the password as a host or port.
_URL = re.compile(
    r"postgres(?:ql)?(?:\+\w+)?://(?P<rest>(?:[^@/:]*(?::(?P<password>[^@/]*))?@)?(?P<place>[^@]*))",
    re.IGNORECASE,
)


class Address:
    """A checked URL. SQLAlchemy's spelling, `postgresql+driver://`, is taken too."""

    def __init__(self, url: str) -> None:
        parts = _URL.fullmatch(url.strip())
        if not parts:
            raise UsageError(f"That is not a PostgreSQL URL. {FORM}")
        self.url = f"postgresql://{parts['rest']}"
        if "connect_timeout=" not in parts["place"] and "PGCONNECT_TIMEOUT" not in os.environ:
            self.url += f"{'&' if '?' in parts['place'] else '?'}connect_timeout={SECONDS_TO_CONNECT}"
        typed = [parts["password"] or "", *re.findall(r"password=([^&]*)", parts["place"])]
        self._secrets = {*typed, *map(unquote, typed), os.environ.get("PGPASSWORD", "")} - {""}

    def without_password(self, text: str) -> str:
        """Blank the password wherever a message from the driver or the server has it."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text
