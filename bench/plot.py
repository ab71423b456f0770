"""The headline's plot: instances proved against time, as a staircase for each program."""

import math
from pathlib import Path

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = {"imset": "#0072b2", "ELSA": "#d55e00", "GOBNILP": "#009e73"}
# The seconds at which the plot starts. ELSA's clock is no finer.
START = 0.1
# The least distance between two labels, as a share of the height.
LABEL_HEIGHT = 0.06


def draw(proofs: dict[str, list[float]], instances: int, limit: float, path: Path) -> None:
    """`proofs` has each program's seconds, in rising order."""
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.7), layout="constrained")
    axes = figure.subplots()
    height = math.inf
    for name, times in sorted(proofs.items(), key=lambda own: -len(own[1])):
        style = {"color": COLOURS[name], "clip_on": False}
        early, counts = sum(time <= START for time in times), [*range(len(times) + 1), len(times)]
        moments = [START, *times[early:], limit]
        axes.step(moments, counts[early:], where="post", linewidth=2, **style)
        height = min(len(times), height - LABEL_HEIGHT * instances)
        axes.text(limit, height, f"  {name}: {len(times)}", va="center", weight="bold", **style)
    ticks = [tick for tick in (0.1, 0.3, 1, 3, 10, 30, 100, 300) if tick < limit / 1.5] + [limit]
    axes.set(xscale="log", xlim=(START, limit), ylim=(0, instances))
    axes.set_xticks(ticks, [f"{tick:g} s" for tick in ticks])
    axes.minorticks_off()
    axes.set_yticks([*range(0, instances - 2, 10), instances])
    axes.set_xlabel("time for each instance, on one thread (log scale)")
    axes.set_title(f"Instances proved optimal, of {instances}", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "imset"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
