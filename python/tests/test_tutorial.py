import shutil
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]

CLAIMS = """
causes = {(name, "systolic") for name in ("age", "smoker", "bmi")}
assert (result.status, result.em["last_round"]["status"]) == ("heuristic", "optimal")
assert set(result.arrows) == causes | {("systolic", "headaches")}
assert set(informed.arcs) - set(result.arrows) == {
    ("age", "exercise"), ("exercise", "bmi"), ("sex", "smoker")
}
assert risks["yes"][0] < risks["yes"][1]
lower, upper = smoking.estimates[0]["interval"]
assert lower < 10 < upper
"""


def test_the_notebook_finds_the_network_that_made_the_data(tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    notebook = nbformat.read(folder / "tutorial.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(CLAIMS))
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
    ]
    assert sum("image/svg+xml" in forms for forms in shown) == 2
    assert "<svg" in (folder / "report.html").read_text(encoding="utf-8")
