"""The line under each measurement: the versions, the limit and the machine."""

import os
import platform
import re
import time
from pathlib import Path

from .timer import time_once

# A machine is busy if other processes take this share of it.
BUSY = 0.15


def version(imset: Path) -> str:
    return time_once([imset, "--version"]).output.strip()


def machine() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{os.cpu_count()} cores of {found[1] if found else platform.machine()}"


def stamp(imset: Path, baseline: Path | None, limit: float | None, jobs: int) -> str:
    parts = [version(imset)]
    parts += [f"beside {version(baseline)}"] if baseline else []
    parts += [f"at a limit of {limit:g} s"] if limit else []
    parts += [f"{jobs} runs at a time"] if jobs > 1 else []
    return f"Measured with {', '.join(parts)}, on {machine()}."


def others_seconds() -> float:
    """The machine's CPU time so far, less that of this process and its finished children."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


class Load:
    """What other processes take of the machine from now on."""

    def __init__(self) -> None:
        self.started, self.others = time.monotonic(), others_seconds()

    def remark(self) -> str:
        capacity = (time.monotonic() - self.started) * (os.cpu_count() or 1)
        share = (others_seconds() - self.others) / capacity
        return f" Other work took {share:.0%} of it, which lengthens times." if share > BUSY else ""
