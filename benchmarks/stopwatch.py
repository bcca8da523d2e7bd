"""Run a command, and write its wall time, CPU time and peak memory to a JSON file.

    python stopwatch.py REPORT TIMEOUT COMMAND...

This is a small process of its own because Linux counts a parent's memory in its child's peak.
Of a command with several processes, the peak is that of the largest.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path


def main(report: str, timeout: str, *command: str) -> None:
    began = time.perf_counter()
    child = os.posix_spawnp(command[0], command, os.environ, setpgroup=0)
    for stop in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: os.killpg(child, signal.SIGKILL))
    signal.setitimer(signal.ITIMER_REAL, float(timeout))
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - began
    signal.setitimer(signal.ITIMER_REAL, 0)
    figures = {
        "seconds": seconds,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_mb": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        "exit_code": os.waitstatus_to_exitcode(status),
    }
    Path(report).write_text(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
