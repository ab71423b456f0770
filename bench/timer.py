"""The one timer: a whole process's wall time, CPU time and peak memory, under a cap.

Linux starts a child's peak memory at its parent's, so a study streams large inputs to disk and
never holds them.
"""

import json
import math
import os
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A run shorter than this many seconds is made three times, and the median kept.
SHORT = 0.5
WATCH_INTERVAL = 0.02
MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Cap:
    """A process that passes either figure is killed."""

    seconds: float = math.inf
    megabytes: float = math.inf


NO_CAP = Cap()


@dataclass(frozen=True)
class Run:
    seconds: float
    cpu: float
    megabytes: float
    # The exit status, or minus the signal that ended the process.
    status: int
    output: str
    errors: str

    @property
    def succeeded(self) -> bool:
        return self.status == 0

    @property
    def killed(self) -> bool:
        return self.status == -signal.SIGKILL

    @property
    def result(self) -> Any:
        return json.loads(self.output)

    @property
    def proved(self) -> bool:
        """Whether the output is imset's JSON, with the status `optimal`."""
        return self.succeeded and self.result["status"] == "optimal"


def time_once(
    command: Sequence[object], cap: Cap = NO_CAP, interrupt_after: float = math.inf
) -> Run:
    """Runs the command, and sends it Ctrl-C if it lasts `interrupt_after` seconds."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        forget_own_peak()
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        ended = threading.Event()
        watcher = threading.Thread(
            target=watch, args=(process.pid, started, cap, interrupt_after, ended)
        )
        watcher.start()
        try:
            # Not reaped yet, so the watcher cannot signal a process that has reused the id.
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            seconds = time.perf_counter() - started
        except KeyboardInterrupt:
            os.kill(process.pid, signal.SIGKILL)
            raise
        finally:
            ended.set()
            watcher.join()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        return Run(
            seconds=seconds,
            cpu=usage.ru_utime + usage.ru_stime,
            megabytes=usage.ru_maxrss / 1024,
            status=process.returncode,
            output=output.read().decode(errors="replace"),
            errors=errors.read().decode(errors="replace").strip(),
        )


def time_process(command: Sequence[object], cap: Cap = NO_CAP) -> Run:
    """Like `time_once`, but a short run is repeated."""
    first = time_once(command, cap)
    if first.seconds >= SHORT or not first.succeeded:
        return first
    return median([first, time_once(command, cap), time_once(command, cap)])


def median(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def watch(
    pid: int, started: float, cap: Cap, interrupt_after: float, ended: threading.Event
) -> None:
    while not ended.wait(WATCH_INTERVAL):
        elapsed = time.perf_counter() - started
        if elapsed > cap.seconds or (cap.megabytes < math.inf and resident(pid) > cap.megabytes):
            os.kill(pid, signal.SIGKILL)
        elif elapsed >= interrupt_after:
            os.kill(pid, signal.SIGINT)
            interrupt_after = math.inf


def resident(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / MEGABYTE


def forget_own_peak() -> None:
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")
