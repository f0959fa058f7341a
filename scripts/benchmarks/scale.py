"""Run the pipeline as far as `rank` and `locate` on an invented web, and on one ten times its size.

For each it prints the time of every stage beside its floor, the peak memory, how many labels are
right, and the cost of adding 1% more input. A floor is the time to decompress the stage's input,
or to scan the tables that it reads.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import duckdb
import psutil

from scripts.benchmarks.floors import read_files, scan_tables
from scripts.benchmarks.invented.web import Web
from scripts.benchmarks.measure import CORES, add_against, command, siteatlas, timed, versions
from siteatlas.lake.database import Database
from siteatlas.lake.lake import Lake
from siteatlas.pipeline import STAGES

HEAP = "2500m"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, nargs="+", default=[200_000, 2_000_000])
    add_against(parser)
    args = parser.parse_args()
    first, *larger = args.sites
    for version in versions(args.against):
        print(version)
        seconds = {}
        for sites in args.sites:
            with tempfile.TemporaryDirectory() as folder:
                seconds[sites] = run_once(Web(sites), Path(folder))
        for sites in larger:
            slowdown = seconds[sites] / seconds[first]
            print(f"{sites / first:.0f} times the sites took {slowdown:.1f} times as long")


def run_once(web: Web, folder: Path) -> float:
    inputs, lake = web.write(folder), folder / "lake"
    flags = [f"--lake={lake}", f"--driver-memory={HEAP}"]
    started = time.perf_counter()
    peak = max(peak_memory("run", *inputs, *flags, "--until", last) for last in ("rank", "locate"))
    seconds = time.perf_counter() - started
    print(f"{web.sites:,} sites, {web.pages.sum():,} pages, {web.hits.sum():,} hits, {CORES} cores")
    print(f"  {seconds:.0f} s in all; the driver's JVM and Python peaked at {peak / 1e9:.2f} GB")
    stage_seconds = print_stages(Lake.open(lake), folder)
    a_page = stage_seconds["ingest-warc"] * CORES / web.pages.sum() * 1e6
    a_link = stage_seconds["graph"] * CORES / web.links * 1e6
    print(f"  of a core, ingest-warc takes {a_page:.0f} µs a page and graph {a_link:.1f} µs a link")
    print_accuracy(Lake.open(lake), web)
    more = Web(web.sites // 100, seed=web.seed + 1).write(folder / "more", files=2)
    added = sum(
        siteatlas("run", *inputs, *more, *flags, "--until", stage)
        for stage in stage_seconds
        if STAGES[stage].source
    )
    full = sum(time_taken for stage, time_taken in stage_seconds.items() if STAGES[stage].source)
    print(f"  1% more input: {added:.0f} s, {added / full:.1%} of the full ingest", flush=True)
    return seconds


def peak_memory(*arguments: object) -> int:
    """Run the command. In local mode its JVM is the executor too, so this overstates a driver."""
    peak = 0
    with psutil.Popen(command(*arguments), stdout=sys.stderr) as driver:
        while driver.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(one.memory_info().rss for one in [driver, *driver.children()]))
            time.sleep(0.5)
    if driver.returncode:
        raise subprocess.CalledProcessError(driver.returncode, command(*arguments))
    return peak


def print_stages(lake: Lake, folder: Path) -> dict[str, float]:
    runs = "select stage, seconds from runs where status = 'done' order by started_at"
    stage_seconds = {run["stage"]: run["seconds"] for run in Database(lake).rows(runs)}
    for name, seconds in stage_seconds.items():
        stage = STAGES[name]
        if stage.source:
            floor = timed(partial(read_files, folder / stage.source))
        else:
            floor = timed(partial(scan_tables, lake, stage.reads))
        print(f"  {name:<12}{seconds:7.1f} s   floor {floor:6.2f} s {seconds / floor:6.0f}x")
    return stage_seconds


def print_accuracy(lake: Lake, web: Web) -> None:
    database = duckdb.connect()
    database.register("answers", web.answers())
    database.register("labels", lake.files("site_geo").to_arrow())
    counts: Sequence[int] = database.sql(
        "select count(*) filter (labels.geoname_id = answers.geoname_id), count(labels.site), "
        "count(answers.site) from (from labels where level = 'city') as labels "
        "full join answers on labels.site = answers.site"
    ).fetchall()[0]
    right, labelled, known = counts
    print(f"  {labelled:,} labels: precision {right / labelled:.4f}, recall {right / known:.4f}")
