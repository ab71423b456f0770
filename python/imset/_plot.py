"""The library's picture in matplotlib. Its SVG has boxes, text, polygons and curves."""

from __future__ import annotations

import os
import re
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ._extras import module

FORMATS = (".png", ".pdf")
PIXELS_PER_INCH = 96
POINTS_PER_INCH = 72
DOTS_PER_INCH = 200
# The longer side of a PNG, so that a large graph's picture stays within memory.
MOST_DOTS = 10_000
# The boxes are sized for Helvetica, and matplotlib's own font is wider.
NARROWING = 0.88
INHERITED = ("fill", "stroke", "stroke-width", "stroke-dasharray", "font-size", "text-anchor")

Point = tuple[float, float]


def plot(svg: str, ax: Any) -> Any:
    picture = ElementTree.fromstring(svg)
    if ax is None:
        ax = module("matplotlib.pyplot").figure(figsize=_inches(picture)).add_axes((0, 0, 1, 1))
    _draw_picture(picture, ax)
    return ax


def save(svg: str, path: Path) -> None:
    """An old file stays whole if this fails."""
    picture = ElementTree.fromstring(svg)
    figure = module("matplotlib.figure").Figure(figsize=_inches(picture))
    _draw_picture(picture, figure.add_axes((0, 0, 1, 1)))
    dots = min(DOTS_PER_INCH, MOST_DOTS / max(_inches(picture)))
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        figure.savefig(draft := Path(folder, path.name), dpi=dots)
        os.replace(draft, path)


def _inches(picture: ElementTree.Element) -> Point:
    width, height = _pair(picture, "width", "height")
    return width / PIXELS_PER_INCH, height / PIXELS_PER_INCH


def _draw_picture(picture: ElementTree.Element, ax: Any) -> None:
    width, height = _pair(picture, "width", "height")
    ax.set(xlim=(0, width), ylim=(height, 0), aspect="equal")
    ax.set_axis_off()
    ax.apply_aspect()
    scale = POINTS_PER_INCH * ax.bbox.width / ax.figure.dpi / width
    _draw(picture, ax, scale, (0, 0), {"fill": "black", "stroke": "none", "stroke-width": "1"})


def _draw(
    element: ElementTree.Element, ax: Any, scale: float, origin: Point, style: dict[str, str]
) -> None:
    """`scale` is in points for each of the picture's units."""
    style = style | {name: value for name, value in element.items() if name in INHERITED}
    transform = element.get("transform", "translate(0 0)")
    across, down = _numbers(transform)[:2]
    origin = origin[0] + across, origin[1] + down
    shift = module("matplotlib.transforms").Affine2D().translate(*origin) + ax.transData
    if element.tag.endswith("}text"):
        ax.text(
            *_pair(element, "x", "y"),
            element.text or "",
            color=style["fill"],
            fontsize=NARROWING * scale * float(style["font-size"]),
            horizontalalignment="center" if style.get("text-anchor") == "middle" else "left",
            parse_math=False,
            rotation=90 if "rotate" in transform else 0,
            rotation_mode="anchor",
            transform=shift,
            usetex=False,
        )
    elif (patch := _patch(element)) is not None:
        width = float(style["stroke-width"])
        # matplotlib measures dashes in widths of the line.
        dashes = [length / width for length in _numbers(style.get("stroke-dasharray", ""))]
        patch.set(facecolor=style["fill"], edgecolor=style["stroke"], linewidth=scale * width)
        patch.set(linestyle=(0, dashes) if dashes else "solid", transform=shift)
        ax.add_artist(patch)
    for child in element:
        _draw(child, ax, scale, origin, style)


def _patch(element: ElementTree.Element) -> Any:
    patches = module("matplotlib.patches")
    match element.tag.rpartition("}")[2]:
        case "rect":
            style = patches.BoxStyle.Round(pad=0, rounding_size=float(element.get("rx", 0)))
            corner, size = _pair(element, "x", "y"), _pair(element, "width", "height")
            return patches.FancyBboxPatch(corner, *size, boxstyle=style)
        case "circle":
            return patches.Circle(_pair(element, "cx", "cy"), float(element.attrib["r"]))
        case "polygon":
            return patches.Polygon(_points(_numbers(element.attrib["points"])))
        case "path":
            return patches.PathPatch(_path(element.attrib["d"]))
    return None


def _path(steps: str) -> Any:
    path = module("matplotlib.path").Path
    points: list[Point] = []
    codes = []
    for command, rest in re.findall(r"([A-Za-z])([^A-Za-z]*)", steps):
        (x, y), given = points[-1] if points else (0.0, 0.0), _numbers(rest)
        code, added = {
            "M": (path.MOVETO, given),
            "m": (path.MOVETO, [x + given[0], y + given[-1]]),
            "C": (path.CURVE4, given),
            "h": (path.LINETO, [x + given[0], y]),
            "v": (path.LINETO, [x, y + given[0]]),
            "V": (path.LINETO, [x, given[0]]),
        }[command]
        points += _points(added)
        codes += [code] * (len(added) // 2)
    return path(points, codes)


def _pair(element: ElementTree.Element, first: str, second: str) -> Point:
    return float(element.get(first, 0)), float(element.get(second, 0))


def _numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?[\d.]+", text)]


def _points(numbers: list[float]) -> list[Point]:
    return list(zip(numbers[::2], numbers[1::2], strict=True))
