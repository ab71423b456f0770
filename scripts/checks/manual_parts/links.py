"""Links in Markdown, and mentions of the manual's pages anywhere, that lead nowhere."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support import ROOT

CODE = re.compile(r"^```.*?^```|`[^`\n]*`", re.MULTILINE | re.DOTALL)
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r'(?:\]\(|<img src=")(?![a-z]+:)([^)"\s]+)')
MENTION = re.compile(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?")


def _anchors(page: Path) -> set[str]:
    """Those that GitHub gives the headings."""
    text = FENCED.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def _resolves(target: Path, anchor: str) -> bool:
    return target.exists() and (not anchor or anchor in _anchors(target))


def broken() -> Iterator[str]:
    listing = ["git", "grep", "-Ilz", "--untracked", "-e", "](", "-e", "docs/"]
    names = subprocess.check_output(listing, cwd=ROOT, encoding="utf-8")
    for name in names.split("\0")[:-1]:
        file = ROOT / name
        text = file.read_text(encoding="utf-8", errors="replace")
        links = {(ROOT, link) for link in MENTION.findall(text)}
        if file.suffix in (".md", ".ipynb"):
            links |= {(file.parent, link) for link in LINK.findall(CODE.sub("", text))}
        for folder, link in sorted(links):
            path, _, anchor = link.partition("#")
            if not _resolves(folder / path if path else file, anchor):
                yield f"{name}: {link} leads nowhere"
