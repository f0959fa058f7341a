"""Show from Spark's event log how evenly awkward input loads the tasks.

First, one site has 30% of all pages and hits. With 32 partitions, an even shuffle gives a task 3%
of its rows, and a straggler would get 30%. Then the same input comes as one file, and as 20,000.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from scripts.benchmarks.invented.web import Web
from scripts.benchmarks.measure import CORES, siteatlas

PARTITIONS = 32
FILE_COUNTS = (1, 20_000)
_LARGE_SHUFFLE = 0.2  # As a share of the pages. Smaller ones, such as totals, hold nobody up.


class SparkTask(NamedTuple):
    stage: str
    step: int
    start: int
    end: int
    shuffled_rows: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=30_000)
    parser.add_argument("--until", nargs="+", default=["locate", "rank"], metavar="STAGE")
    args = parser.parse_args()
    web = Web(args.sites, giant_share=0.3, with_logs=0.03)
    print(f"{web.sites:,} sites, {web.pages.sum():,} pages, {web.hits.sum():,} hits")
    for files in FILE_COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            inputs = web.write(Path(folder), files)
            for ingest in ("ingest-warc", "ingest-logs"):
                tasks = tasks_of(Path(folder), *inputs, "--until", ingest)
                print(
                    f"  {ingest}, {files:,} files: cores busy {busy_share(tasks):.0%}", flush=True
                )
            if files == FILE_COUNTS[0]:
                tasks = [t for last in args.until for t in tasks_of(Path(folder), "--until", last)]
                for stage, share in largest_shares(tasks, _LARGE_SHUFFLE * web.pages.sum()).items():
                    print(f"  {stage}: no task read over {share:.1%} of a large shuffle")


def tasks_of(folder: Path, *arguments: str) -> list[SparkTask]:
    """Run the pipeline, split as it would be on a cluster."""
    with tempfile.TemporaryDirectory() as events:
        properties = {
            "eventLog.enabled": "true",
            "eventLog.dir": events,
            "eventLog.compress": "false",
            "eventLog.rolling.enabled": "false",
            "sql.shuffle.partitions": PARTITIONS,
            "sql.adaptive.coalescePartitions.enabled": "false",
        }
        table = ", ".join(f'"spark.{key}" = "{value}"' for key, value in properties.items())
        siteatlas("run", "--lake", folder / "lake", "--set", f"spark.conf={{{table}}}", *arguments)
        return [task for log in Path(events).glob("[!.]*") for task in _read_events(log)]


def busy_share(tasks: list[SparkTask]) -> float:
    """From the start of the first task to the end of the last."""
    span = max(task.end for task in tasks) - min(task.start for task in tasks)
    return sum(task.end - task.start for task in tasks) / (CORES * span)


def largest_shares(tasks: list[SparkTask], least_rows: float) -> dict[str, float]:
    """Graph rounds choose their own number of partitions, by size, and are left out."""
    shares: dict[str, float] = defaultdict(float)
    for (stage, _), step in groupby(sorted(tasks), lambda task: task[:2]):
        rows = [task.shuffled_rows for task in step]
        if sum(rows) >= least_rows and len(rows) >= PARTITIONS:
            shares[stage] = max(shares[stage], max(rows) / sum(rows))
    return shares


def _read_events(log: Path) -> Iterator[SparkTask]:
    stages = {}
    with log.open() as lines:
        for event in map(json.loads, lines):
            if event["Event"] == "SparkListenerStageSubmitted":
                stages[event["Stage Info"]["Stage ID"]] = event["Properties"]["spark.jobGroup.id"]
            elif event["Event"] == "SparkListenerTaskEnd":
                step, info = event["Stage ID"], event["Task Info"]
                rows = event["Task Metrics"]["Shuffle Read Metrics"]["Total Records Read"]
                yield SparkTask(stages[step], step, info["Launch Time"], info["Finish Time"], rows)
