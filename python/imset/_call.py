"""A call into the library. It runs on threads of its own while this one waits without the lock."""

from __future__ import annotations

import json
import math
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _native
from ._errors import BY_KIND, InputWarning, InterruptedWarning, warn
from ._frames import Frame
from ._knowledge import is_frame, with_tiers
from ._progress import Progress
from .options import _COLUMNS, _PATHS

SPELL_MILLISECONDS = 100
# The commands that have something to give when they are cut short.
SEARCHES = {"solve", "learn", "bootstrap", "cv"}


def call(
    command: str, arguments: Mapping[str, object], table: _native.Table | None = None
) -> dict[str, Any]:
    values = dict(arguments)
    wanted = values.pop("progress", None)
    progress = Progress(None if wanted is None else bool(wanted))
    if "from_" in values:
        values["from"] = values.pop("from_")
    if is_frame(values.get("knowledge")):
        raise TypeError("say what the arcs are: `knowledge=Knowledge(require=frame)`, or `forbid`")
    if (tiers := values.pop("tiers", None)) is not None:
        values["knowledge"] = with_tiers(values.get("knowledge"), tiers)
    if isinstance(data := values.get("data"), Frame):
        values |= {name: data.names(values[name]) for name in _COLUMNS & values.keys()}
    frames = {name: value.columns for name, value in values.items() if isinstance(value, Frame)}
    others = {name: plain(value) for name, value in values.items() if name not in frames}
    for name in _PATHS & others.keys():
        if isinstance(path := others[name], str):
            others[name] = os.path.expanduser(path)
    job = _native.Job(command, json.dumps(others), frames, table)
    try:
        was_interrupted = _wait(job, progress)
    finally:
        # A second Ctrl-C, or another signal's exception, must not leave the search running.
        job.interrupt()
        progress.clear()
    reply = job.finish()
    if was_interrupted:
        if "failure" in reply or command not in SEARCHES:
            raise KeyboardInterrupt
        warn("interrupted: this is the best that was found so far", InterruptedWarning)
    for message in reply["warnings"]:
        warn(message, InputWarning)
    if "failure" in reply:
        kind, message = reply["failure"]
        raise BY_KIND[kind](message)
    return reply


def _wait(job: _native.Job, progress: Progress) -> bool:
    """Whether Ctrl-C came first."""
    try:
        while not job.wait(SPELL_MILLISECONDS):
            progress.show(*job.progress())
    except KeyboardInterrupt:
        job.interrupt()
        while not job.wait(SPELL_MILLISECONDS):
            pass
        return True
    return False


def plain(value: object) -> object:
    """An argument in JSON's types. What has no such form is text, as a column's name would be."""
    if hasattr(value, "_argument"):
        return plain(value._argument())
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else str(float(value))
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return str(value)
