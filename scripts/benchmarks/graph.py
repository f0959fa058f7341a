"""Time `rank` and `aggregates` on each engine, over a generated graph of sites.

Each stage is the real command in a JVM of its own, so its time includes starting Spark. Beside
each time stands a check of the result: against the other engine, or the planted communities.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scripts.benchmarks.invented.tables import write_table
from scripts.benchmarks.measure import print_ratios, siteatlas
from siteatlas.lake.database import Database
from siteatlas.lake.lake import Lake

ENGINES = ("local", "graphframes")
STAGES = ("rank", "aggregates")
SITES, LINKS = 1_000_000, 10_000_000
DRIVER_MEMORY = "8g"
SITES_A_COMMUNITY = 5_000
INNER_SHARE = 0.8
UNCRAWLED_SHARE = 0.2
ROWS_A_FILE = 1_000_000

PURITY = f"""
with overlap as (
    select aggregate, site[2:-9]::int // {SITES_A_COMMUNITY} as planted, count(*) as sites
    from site_topology where aggregate is not null group by all
), aggregates_found as (
    select max(sites) as agreeing, sum(sites) as sites from overlap group by aggregate
)
select count(*) as found, sum(agreeing) / sum(sites) as purity from aggregates_found
"""


def generate(sites: int, links: int, seed: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Distinct edges with the web's skew: communities, giant hubs, sites with no links out."""
    random = np.random.default_rng(seed)
    crawled = np.flatnonzero(random.random(sites) >= UNCRAWLED_SHARE)
    by_fame = random.permutation(sites)
    pairs = np.empty(0, np.int64)
    while (missing := links - len(pairs)) > 0:
        src = random.choice(crawled, missing)
        first = src - src % SITES_A_COMMUNITY
        size = np.minimum(SITES_A_COMMUNITY, sites - first)
        near = first + (size * random.random(missing) ** 2).astype(np.int64)
        far = by_fame[(sites ** random.random(missing)).astype(np.int64) - 1]
        dst = np.where(random.random(missing) < INNER_SHARE, near, far)
        pairs = np.union1d(pairs, (src * sites + dst)[src != dst])
    return np.divmod(random.permutation(pairs), sites)


def fill(lake: Lake, sites: int, links: int, seed: int) -> None:
    names = pc.binary_join_element_wise("s", pa.array(np.arange(sites)).cast("str"), ".example", "")
    src, dst = generate(sites, links, seed)
    tables = {
        "site_nodes": {"site": names, "domain": names, "pages": np.zeros(sites, np.int64)},
        "site_edges": {"src": names.take(src), "dst": names.take(dst), "links": np.ones_like(src)},
    }
    for name, columns in tables.items():
        write_table(lake, name, map(pa.table, pa.table(columns).to_batches(ROWS_A_FILE)))


def check(lake: Lake, stage: str, earlier_ranks: list[NDArray[np.float64]]) -> str:
    database = Database(lake)
    if stage == "aggregates":
        (row,) = database.rows(PURITY)
        return f"{row['found']:,} aggregates, purity {row['purity']:.3f}"
    ranks = (
        database.stream("select pagerank from site_ranks order by site").read_all()[0].to_numpy()
    )
    distances = [
        f", L1 {np.abs(ranks - other).sum():.1e} from the other" for other in earlier_ranks
    ]
    earlier_ranks.append(ranks)
    return f"sum {ranks.sum():.6f}{''.join(distances)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sites", type=int, default=SITES)
    parser.add_argument("--links", type=int, default=LINKS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--engine", choices=ENGINES, action="append", help="Default: both.")
    parser.add_argument("--stage", choices=STAGES, action="append", help="Default: both.")
    args = parser.parse_args()
    if args.links > args.sites**2 / 4:
        parser.error("so few sites cannot hold so many distinct links")
    compare(args.stage or STAGES, args.engine or ENGINES, args.sites, args.links, args.seed)


def compare(
    stages: Sequence[str],
    engines: Sequence[str] = ENGINES,
    sites: int = SITES,
    links: int = LINKS,
    seed: int = 0,
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        lake = Lake.open(Path(folder))
        fill(lake, sites, links, seed)
        planted = -(-sites // SITES_A_COMMUNITY)
        ranks: list[NDArray[np.float64]] = []
        for stage in stages:
            print(f"{stage}: {sites:,} sites, {links:,} links, {planted:,} planted communities")
            seconds = {}
            for engine in engines:
                flags = ["--force", f"--engine={engine}", f"--driver-memory={DRIVER_MEMORY}"]
                seconds[engine] = siteatlas(stage, "--lake", folder, *flags)
                print(f"  {engine}: {check(lake, stage, ranks)}", flush=True)
            print_ratios(links, "links", seconds)
