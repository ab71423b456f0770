"""Runs every check in each of the ways in which a reader may hold the page."""

import argparse
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Error, sync_playwright

from . import bidi, evidence, exploring, firefox, paper, wording
from .reader import Reader
from .samples import Samples

FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()
Check = Callable[[Reader], None]
# What needs no hands is read once, and only what a phone lays out anew is read there again.
HANDLED: list[Check] = [*exploring.HANDLED, *evidence.HANDLED]
WAYS: list[tuple[int, bool, list[Check]]] = [
    (1280, False, [*wording.CHECKS, *evidence.READ, *HANDLED, *exploring.BY_MOUSE, *paper.CHECKS]),
    (1280, True, HANDLED),
    (390, False, [*wording.ON_A_PHONE, *exploring.ON_A_PHONE, *HANDLED]),
]


def passes(check: Check, reader: Reader) -> bool:
    try:
        check(reader)
        reader.finish()
    except (AssertionError, Error) as fault:
        name = f"{check.__name__}-{reader.width}-{'keys' if reader.by_keys else 'pointer'}"
        tell(name, fault)
        reader.page.screenshot(path=reader.samples.folder / f"{name}.png")
        return False
    return True


def passes_in_firefox(check: Callable[[firefox.Visit], None], visit: firefox.Visit) -> bool:
    try:
        check(visit)
        faults = visit.browser.faults()
        assert not faults, faults
    except (AssertionError, TimeoutError) as fault:
        name = f"{check.__name__}-{visit.width}"
        tell(name, fault)
        visit.browser.save("captureScreenshot", visit.samples.folder / f"{name}.png")
        return False
    return True


def tell(name: str, fault: Exception) -> None:
    frames = traceback.extract_tb(fault.__traceback__)
    print(f"error: {name}: {frames[1].line}: {fault!r}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/checks/report")
    parser.add_argument("--keep", type=Path, help="keep the pages here, and reuse those there")
    parser.add_argument("checks", nargs="*", help="the names of the checks to run; all by default")
    args = parser.parse_args()
    verdicts = []

    def is_wanted(check: Callable[..., None]) -> bool:
        return check.__name__ in args.checks or not args.checks

    with tempfile.TemporaryDirectory() as scratch:
        samples = Samples((args.keep or Path(scratch)).absolute())
        with sync_playwright() as playwright:
            program = shutil.which("chromium")
            chromium = playwright.chromium.launch(executable_path=program, args=FLAGS)
            for width, by_keys, checks in WAYS:
                reader = Reader(chromium, samples, width, by_keys)
                verdicts += [passes(check, reader) for check in checks if is_wanted(check)]
                reader.page.context.close()
        steps = [(width, check) for width, own in firefox.WAYS for check in own if is_wanted(check)]
        if steps:
            with bidi.launch() as browser:
                for width, step in steps:
                    verdicts.append(passes_in_firefox(step, firefox.Visit(browser, samples, width)))
    print(f"report: {sum(verdicts)} of {len(verdicts)} checks passed")
    sys.exit(0 if verdicts and all(verdicts) else 1)


main()
