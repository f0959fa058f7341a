"""The least that any tool must do with an input, on all cores."""

from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyarrow.dataset as ds
from isal import igzip

from scripts.benchmarks.measure import CORES
from siteatlas.lake.lake import Lake


def read_files(folder: Path) -> None:
    """Read each file, and decompress it if it is gzipped."""
    with ProcessPoolExecutor(CORES) as pool:
        list(pool.map(_read, folder.iterdir()))


def scan_tables(lake: Lake, tables: Iterable[str]) -> None:
    for table in tables:
        for _ in ds.dataset(list(map(str, lake.files(table).locations))).to_batches():
            pass


def _read(file: Path) -> None:
    with igzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
        while stream.read(1 << 20):
            pass
