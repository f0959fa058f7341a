"""Run millions of sites through `addresses`, `locate`, `graph` and `rank` under tight limits.

A table of tiny pages is written straight into a lake. One executor has a heap of 2.5 GB, the driver
is a process apart, and Spark fails any query that broadcasts over 64 MB. For each size it prints
the times and the driver's peak memory, and checks the labels and the ranks.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyspark

from scripts.benchmarks.invented.requests import Integers, joined
from scripts.benchmarks.invented.tables import write_table
from scripts.benchmarks.invented.web import owner_name
from scripts.benchmarks.measure import CORES, command
from siteatlas.cli.demo.world import TOWNS
from siteatlas.lake.database import Database
from siteatlas.lake.lake import Lake
from siteatlas.lake.tables.crawl import LINK

_PAGES_A_FILE = 250_000
_LIMITS = [
    f"--master=local-cluster[1,{CORES},2500]",
    "--driver-memory=1g",
    "--set=spark.conf={spark.executor.memory='2500m', spark.sql.maxBroadcastTableSize='64m'}",
    "--set=rank.engine=graphframes",
    "--set=addresses.min_pages=0",
]


@dataclass(frozen=True)
class Sites:
    """Each has one page, which links to an earlier site, by Zipf's law."""

    count: int
    every: int
    """One site in so many has its home page in the crawl, with an address. Others an article."""

    @cached_property
    def targets(self) -> Integers:
        numbers = np.arange(self.count)
        return ((numbers + 1) ** np.random.default_rng(0).random(self.count)).astype(np.int64) - 1

    def pages(self, numbers: Integers) -> pa.Table:
        is_home, towns = pa.array(numbers % self.every == 0), self.towns(numbers)
        site, target = (joined("s", n, ".example") for n in (numbers, self.targets[numbers]))
        addresses = pa.array(f"{town.address.format(12)}\n{town.phone}" for town in TOWNS)
        anchor, nofollow = pa.repeat("More", len(site)), pa.repeat(False, len(site))
        link = [joined("https://", target, "/"), target, anchor, nofollow]
        links = pa.StructArray.from_arrays(link, fields=list(LINK))
        columns = {
            "crawl": pa.repeat("default", len(site)),
            "url": joined("https://", site, pc.if_else(is_home, "/", "/news/1")),
            "site": site,
            "domain": site,
            "fetched_at": pa.repeat(datetime(2026, 3, 30, tzinfo=UTC), len(site)),
            "warc_offset": pa.array(numbers),
            "language": pa.array(town.language for town in TOWNS).take(towns),
            "title": pc.if_else(is_home, pa.array(map(owner_name, numbers.tolist())), "News"),
            "text": pc.if_else(is_home, addresses.take(towns), "News"),
            "links": pa.ListArray.from_arrays(np.arange(len(site) + 1), links),
        }
        return pa.table(columns)

    def towns(self, numbers: Integers) -> Integers:
        return numbers // self.every % len(TOWNS)

    def pagerank(self, damping: float = 0.85) -> np.typing.NDArray[np.float64]:
        links = np.flatnonzero(self.targets != np.arange(self.count))
        rank = np.full(self.count, 1 / self.count)
        for _ in range(50):
            followed = damping * np.bincount(self.targets[links], rank[links], self.count)
            rank = followed + (1 - followed.sum()) / self.count
        return rank


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, nargs="+", default=[500_000, 5_000_000])
    parser.add_argument("--every", type=int, default=25, help="One site in so many is placed.")
    args = parser.parse_args()
    for count in args.sites:
        with tempfile.TemporaryDirectory() as folder:
            run_once(Sites(count, args.every), Lake.open(folder))


def run_once(sites: Sites, lake: Lake) -> None:
    files = np.split(np.arange(sites.count), range(_PAGES_A_FILE, sites.count, _PAGES_A_FILE))
    write_table(lake, "pages", map(sites.pages, files))
    print(f"{sites.count:,} sites, {CORES} cores")
    for last in ("locate", "rank"):
        peaks = driver_peaks("run", f"--lake={lake.root}", "--until", last, *_LIMITS)
        sizes = " and ".join(f"{peak / 1e6:,.0f} MB of {name}" for name, peak in peaks.items())
        print(f"  up to {last}, the driver peaked at {sizes}", flush=True)
    for run in Database(lake).rows("SELECT stage, seconds FROM runs ORDER BY started_at"):
        print(f"  {run['stage']:<12}{run['seconds']:7.1f} s")

    labels, ranks = (lake.files(table).to_arrow() for table in ("site_geo", "site_ranks"))
    labels = labels.filter(pc.field("level") == "city")
    cities = np.array([town.geoname_id for town in TOWNS])[sites.towns(_numbers(labels))]
    right = (labels["geoname_id"].to_numpy() == cities).sum()
    print(f"  {len(labels):,} labels of {-(-sites.count // sites.every):,}, {right:,} right")
    error = abs(ranks["pagerank"].to_numpy() - sites.pagerank()[_numbers(ranks)]).sum()
    print(f"  {len(ranks):,} ranks, which differ from NumPy's by {error:.1g} in all", flush=True)


def driver_peaks(*arguments: object) -> Counter[str]:
    """Run the command. The executor is a child of its JVM, and is not counted."""
    home = {"SPARK_HOME": str(Path(pyspark.__file__).parent), "SPARK_SCALA_VERSION": "2.13"}
    environment = os.environ | home | {"SPARK_LOCAL_IP": "127.0.0.1"}
    peaks = Counter[str]()
    with psutil.Popen(command(*arguments), stdout=sys.stderr, env=environment) as driver:
        while driver.poll() is None:
            with suppress(psutil.NoSuchProcess):
                jvm = sum(child.memory_info().rss for child in driver.children())
                peaks |= Counter(Python=driver.memory_info().rss, JVM=jvm)
            time.sleep(0.5)
    if driver.returncode:
        raise subprocess.CalledProcessError(driver.returncode, command(*arguments))
    return peaks


def _numbers(rows: pa.Table) -> Integers:
    numbers: Integers = pc.utf8_slice_codeunits(rows["site"], 1, -8).cast(pa.int64()).to_numpy()
    return numbers
