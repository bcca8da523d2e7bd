"""Hear Ctrl-C while the main thread is inside DuckDB, which looks for signals only between its tasks."""

from __future__ import annotations

import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_ctrl_c(stop: Callable[[], None]) -> Iterator[None]:
    """Call `stop` from another thread as soon as SIGINT arrives."""
    heard, written = socket.socketpair()
    written.setblocking(False)

    def listen() -> None:
        with heard:
            while signals := heard.recv(16):
                if signal.SIGINT in signals:
                    stop()

    earlier, listener = signal.set_wakeup_fd(written.fileno()), threading.Thread(target=listen)
    listener.start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(earlier)
        written.close()
        listener.join()
