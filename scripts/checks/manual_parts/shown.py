"""Output as a page shows it.

A line `...` stands for any number of lines, and `...` within a line for any text. A time such as
`0.01 s` stands for any other.
"""

import re
from difflib import SequenceMatcher
from itertools import groupby

GAP = "..."
TIME = re.compile(r"\b\d+(\.\d+)? s\b")


def _fits(shown: str, printed: str) -> bool:
    pattern = ".*".join(map(re.escape, TIME.sub("0 s", shown).split(GAP)))
    return re.fullmatch(pattern, TIME.sub("0 s", printed)) is not None


def _likeness(shown: list[str], printed: list[str]) -> float:
    """Of their first lines, their second lines and so on. Each counts half as much as the last."""
    pairs = enumerate(zip(shown, printed, strict=False))
    return sum(
        (1 if _fits(old, new) else SequenceMatcher(None, old, new).ratio() ** 2) / 2**place
        for place, (old, new) in pairs
    )


def _nearest(run: list[str], printed: list[str], is_first: bool, is_last: bool) -> range:
    """The printed lines that a run of shown ones stands for, or stood for before they changed."""
    places = range(len(printed))
    starts = [0] if is_first else places
    for start in starts:
        found = printed[start:] if is_last else printed[start : start + len(run)]
        if len(found) == len(run) and all(map(_fits, run, found)):
            return range(start, start + len(run))
    if not printed:
        return places
    start = max(starts, key=lambda place: _likeness(run, printed[place:]))
    ends = places[-1:] if is_last else places[start:]
    return range(start, 1 + max(ends, key=lambda place: _likeness(run[::-1], printed[place::-1])))


def refreshed(shown: list[str], printed: list[str]) -> list[str]:
    """What to show of `printed`, with the same omissions. It equals `shown` if that is true."""
    if not shown:
        return printed
    runs = [list(run) for _, run in groupby(shown, lambda line: line == GAP)]
    fresh: list[str] = []
    for run in runs:
        if run[0] == GAP:
            fresh += run
            continue
        span = _nearest(run, printed, run is runs[0], run is runs[-1])
        for place, line in enumerate(printed[span.start : span.stop]):
            olds = run[place:] + run[:place]
            fresh.append(next((old for old in olds if _fits(old, line)), line))
        printed = printed[span.stop :]
    return fresh
