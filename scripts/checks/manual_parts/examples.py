"""A page's examples, and what they print.

In a `console` block a command follows `$ `, and the other lines are its output. In a `python` or
`r` block the output follows `#> `. A page's examples run in order, in one scratch folder.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from support import IMSET, ROOT, require

END = "@@end@@"
PROMPT = "$ "


@dataclass(frozen=True)
class Language:
    interpreter: str
    # Prints END and an exit status.
    ending: str
    # What stands before a line of output.
    mark: str


LANGUAGES = {
    "console": Language("bash", f'echo "{END}$?"', ""),
    "python": Language(sys.executable, f'print("{END}0")', "#> "),
    "r": Language("Rscript", f'cat("{END}0\\n")', "#> "),
}


@dataclass
class Example:
    code: list[str]
    # The place in the page of the line after the code.
    start: int
    shown: list[str] = field(default_factory=list)


def examples(lines: list[str], language: str) -> Iterator[Example]:
    mark = LANGUAGES[language].mark
    is_inside, example = False, None
    for place, line in enumerate(lines):
        if line.startswith("```"):
            is_inside = line == f"```{language}"
            if example:
                yield example
            example = None
        elif not is_inside:
            continue
        elif example and (line.startswith(mark.strip()) if mark else not line.startswith(PROMPT)):
            example.shown.append(line[len(mark) :])
        elif example and mark and not example.shown:
            example.code.append(line)
            example.start = place + 1
        else:
            if example:
                yield example
            example = Example([line.removeprefix(PROMPT)], place + 1)


def outputs(page: str, found: list[Example], language: str) -> list[list[str]]:
    """The lines that each example prints. Only one that shows its error may fail."""
    kind = LANGUAGES[language]
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("data", "models"):
            shutil.copytree(ROOT / folder, Path(scratch, folder))
        script = Path(scratch, ".examples")
        code = [line for example in found for line in (*example.code, kind.ending)]
        script.write_text("\n".join(code) + "\n", encoding="utf-8")
        done = subprocess.run(
            [kind.interpreter, script],
            cwd=scratch,
            env=os.environ | {"PATH": f"{Path(IMSET).parent}{os.pathsep}{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            # The shell's notes are part of its output. Other libraries' warnings are not ours.
            stderr=subprocess.PIPE if kind.mark else subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
    require(done.returncode == 0, f"{page}: an example failed:\n{done.stderr or done.stdout}")
    all_printed, rest = [], done.stdout
    for example in found:
        printed, rest = rest.split(END, 1)
        status, rest = rest.split("\n", 1)
        shows_error = any(line.startswith("error") for line in example.shown)
        fault = f"{page}:{example.start}: the exit status is {status}:\n{printed}"
        require((status != "0") == shows_error, fault)
        all_printed.append([line.rstrip() for line in printed.splitlines()])
    return all_printed
