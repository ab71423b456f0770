"""The program that the wheel installs, and that it agrees with the functions."""

import json
import re
import signal
import subprocess
import time
from pathlib import Path

import pandas as pd
import pytest

import imset

ROOT = Path(__file__).parents[2]
HINT = re.compile(
    r"--[a-z]|`(?:bins|cluster|columns|discrete|exclude|include|"
    r"max_parents|missing|score|weights)[`=]"
)


def shell(*words, program="imset", **options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    command = [program, *map(str, words), *flags]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def comparable(value):
    """Without timings, the input's name and checksum, and a remark's words from its first hint."""
    apart = {"seconds", "trace", "file", "sha256", "command", "commands"}
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items() if key not in apart}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    return HINT.split(value)[0] if isinstance(value, str) else value


@pytest.mark.parametrize(
    ("command", "table", "options"),
    [
        ("solve", "garden", {"top": 3, "ess": 5}),
        ("solve", "clinic", {"weights": "weight", "max_parents": 1}),
        ("solve", "clinic", {"exclude": "weight", "score": "bic-cg", "missing": "drop-rows"}),
        ("solve", "clinic", {"exclude": "weight", "score": "bdeu", "missing": "state", "bins": 4}),
        ("learn", "garden", {"algorithm": "pc", "alpha": 0.01}),
        ("bootstrap", "garden", {"replicates": 4, "seed": 7}),
        ("cv", "garden", {"folds": 2, "max_parents": 1}),
        ("inspect", "clinic", {"weights": "weight"}),
    ],
)
def test_a_frame_gives_the_shells_json(command, table, options):
    path = ROOT / f"data/{table}.csv"
    done = shell(command, path, format="json", **options)
    assert done.returncode == 0, done.stderr
    found = getattr(imset, command)(pd.read_csv(path), **options)
    assert comparable(found.to_dict()) == comparable(json.loads(done.stdout))


def test_the_program_has_its_exit_statuses():
    assert shell("--version").stdout == f"imset {imset.__version__}\n"
    assert [shell(*words).returncode for words in (["solve", "absent.csv"], ["solve"])] == [1, 2]


def test_the_checker_accepts_a_frames_certificate_for_its_table_alone(weather, tmp_path):
    proof, table = tmp_path / "proof.txt", tmp_path / "table.csv"
    imset.solve(weather, certificate=proof, save_table=table)
    assert shell(proof, "--table", table, program="imset-check").returncode == 0
    weather[1:].to_csv(table, index=False)
    assert shell(proof, "--table", table, program="imset-check").returncode == 1
    with pytest.raises(imset.InputError, match="would overwrite an input"):
        imset.solve(table, certificate=table)


def test_ctrl_c_in_the_program_keeps_the_best_graph(hard, tmp_path):
    pd.DataFrame(hard).add_prefix("x").to_csv(tmp_path / "hard.csv", index=False)
    words = "--score aic-g --max-parents 4 --time-limit 120 --format json".split()
    with subprocess.Popen(
        ["imset", "solve", tmp_path / "hard.csv", *words], stdout=subprocess.PIPE
    ) as program:
        time.sleep(3)
        program.send_signal(signal.SIGINT)
        assert json.loads(program.communicate()[0])["status"] == "interrupted"
    assert program.returncode == 130
