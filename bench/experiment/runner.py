"""Runs the program on each sample, and keeps one small JSON file for each finished run."""

import csv
import json
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ..harness import StudyError, checked
from ..timer import time_once
from .design import HELD_OUT_ROWS, HEURISTICS, PARENT_LIMIT, Record, Results, Sample

# No training table or random network has this seed.
HELD_OUT_SEED = 0
# Ties must not favour the truth, and network files often list parents first.
CLIMBERS = ("hill-climb", "hybrid")

AS_STATES = ["--raw", "--score", "bdeu"]


def shuffled(table: Path, seed: int) -> Path:
    """A copy with its columns in random order."""
    with table.open(newline="", encoding="utf-8") as source:
        columns = list(zip(*csv.reader(source), strict=True))
    random.Random(seed).shuffle(columns)
    copy = table.with_name("shuffled.csv")
    with copy.open("w", newline="", encoding="utf-8") as target:
        csv.writer(target).writerows(zip(*columns, strict=True))
    return copy


@dataclass
class Runner:
    imset: str
    networks: Path
    work: Path
    time_limit: float

    def run(self, samples: list[Sample], parts: list[str], jobs: int) -> None:
        """Makes the runs that are not yet kept, one part after another."""
        for network in {sample.network for sample in samples} - {"random"}:
            self.network_file(network)
        self.work.mkdir(parents=True, exist_ok=True)
        pool = ThreadPoolExecutor(jobs)
        try:
            tasks = [
                (sample, pool.submit(self.run_sample, sample, methods))
                for part in parts
                for sample in samples
                if (methods := [m for m in sample.methods(part) if self.is_due(sample, m)])
            ]
            for done, (sample, task) in enumerate(tasks, 1):
                task.result()
                print(f"{done} of {len(tasks)}: {sample.name}", file=sys.stderr)
        finally:
            pool.shutdown(cancel_futures=True)

    def results(self, samples: list[Sample]) -> Results:
        return {
            sample: {
                path.suffixes[0][1:]: json.loads(path.read_text())
                for path in self.work.glob(f"{sample.name}.*.json")
            }
            for sample in samples
        }

    def record_file(self, sample: Sample, method: str) -> Path:
        return self.work / f"{sample.name}.{method}.json"

    def is_due(self, sample: Sample, method: str) -> bool:
        """A solve that ran out of time is repeated if it now has more."""
        path = self.record_file(sample, method)
        if not path.exists():
            return True
        record: Record = json.loads(path.read_text())
        return bool(record["status"] == "time_limit" and record["time_limit"] < self.time_limit)

    def network_file(self, network: str) -> Path:
        for extension in ("bif", "net", "bif.gz", "net.gz"):
            if (path := self.networks / f"{network}.{extension}").exists():
                return path
        raise StudyError(f"{self.networks} has no {network}.bif or {network}.net, gzipped or not")

    def run_sample(self, sample: Sample, methods: list[str]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            data, test, graph = (Path(folder, n) for n in ("data.csv", "test.csv", "graph.json"))
            if sample.network == "random":
                truth = Path(folder, "truth.bif")
                self.call(
                    "sample", "random", "--rows", 1, "--seed", sample.run, "--save-network", truth
                )
            else:
                truth = self.network_file(sample.network)
            self.call("sample", truth, "--rows", sample.rows, "--seed", sample.seed, "-o", data)
            self.call("sample", truth, "--rows", HELD_OUT_ROWS, "--seed", HELD_OUT_SEED, "-o", test)
            for method in methods:
                table = shuffled(data, sample.seed) if method in CLIMBERS else data
                record = self.learn(method, table, graph)
                record |= self.figures("compare", graph, truth)
                if method not in ("pc", "warm"):
                    held_out = self.figures("evaluate", graph, data, *AS_STATES, "--test", test)[
                        "test"
                    ]
                    record |= {key: held_out[key] for key in ("bdeu", "log_likelihood")}
                path = self.record_file(sample, method)
                path.with_suffix(".part").write_text(json.dumps(record))
                path.with_suffix(".part").replace(path)

    def learn(self, method: str, data: Path, graph: Path) -> Record:
        solve = ["solve", "--max-parents", PARENT_LIMIT, "--time-limit", self.time_limit]
        commands: dict[str, list[object]] = {
            "exact": solve,
            "warm": [*solve, "--warm-start", "relax"],
            "published": ["relax", "--published"],
        }
        command = commands.get(method, ["learn", "--algorithm", method])
        command = [*command, data, *AS_STATES, "--threads", 1, "--format", "json"]
        output, seconds = self.call(*command)
        graph.write_text(output)
        result = json.loads(output)
        record = {key: result.get(key) for key in ("status", "score", "warm_start")}
        record |= {"nodes": result["stats"]["nodes"], "cpu": seconds, "time_limit": self.time_limit}
        if method in HEURISTICS and method != "pc":
            if max(Counter(child for _, child in result["dag"]).values(), default=0) > PARENT_LIMIT:
                result = json.loads(self.call(*command, "--max-parents", PARENT_LIMIT)[0])
            record["limited_score"] = result["score"]
        return record

    def figures(self, *arguments: object) -> Record:
        figures: Record = json.loads(self.call(*arguments, "--format", "json")[0])
        return figures

    def call(self, *arguments: object) -> tuple[str, float]:
        """The standard output of one command, and its CPU seconds."""
        run = checked(time_once([self.imset, *arguments]), *arguments)
        return run.output, run.cpu
