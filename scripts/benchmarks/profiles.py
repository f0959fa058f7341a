"""What profiles add to the time of addresses: the facts that it gathers, and the later stage.

The folder's sites are copied under more host names, so that the work outweighs Spark's start.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator
from warcio.warcwriter import WARCWriter

from scripts.benchmarks.measure import CORES, siteatlas, timed
from scripts.evaluate_addresses import real_sample
from scripts.site_labels import label_site
from siteatlas.extract.addresses.reader import Reader
from siteatlas.extract.profiles.layout import Layout
from siteatlas.extract.profiles.page_facts import page_facts
from siteatlas.extract.profiles.review import review_facts
from siteatlas.lake.database import Database
from siteatlas.lake.lake import Lake

_ONE_BY_ONE = "--set=spark.small_input_rows=0"  # Stages side by side would slow each other.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with sites.warc.gz and truth.tsv")
    parser.add_argument("tools", type=Path, help="with score_sites.py")
    parser.add_argument("--copies", type=int, default=10)
    args = parser.parse_args()
    sys.path.append(str(args.tools))
    with tempfile.TemporaryDirectory() as scratch:
        archive, lake = Path(scratch, "copies.warc.gz"), Path(scratch, "lake")
        write_copies(args.folder / "sites.warc.gz", archive, args.copies)
        siteatlas("run", "--warc", archive, "--until", "profiles", "--lake", lake, _ONE_BY_ONE)
        runs = Database(Lake.open(lake)).rows("SELECT stage, seconds FROM runs")
        pages = Lake.open(lake).files("pages").rows
        on_directories = seconds_on_directories(lake)
    seconds = {run["stage"]: run["seconds"] for run in runs}
    of_a_page = {"addresses": seconds["addresses"], "of which, directories": on_directories}
    for name, taken in of_a_page.items():
        print(f"  {name:<23} {1000 * taken * CORES / pages:7.1f} ms of a core a page, of {pages:,}")
    facts = seconds_on_facts(args.folder) * args.copies / CORES
    alone = seconds["addresses"] - facts
    print(f"  addresses without facts {alone:7.1f} s")
    for name, added in {"facts": facts, "profiles": seconds["profiles"]}.items():
        print(f"  {name:<23} {added:7.1f} s {added / alone:+7.0%}")


def write_copies(source: Path, target: Path, copies: int) -> None:
    with target.open("wb") as out:
        writer = WARCWriter(out, gzip=True)
        for copy in range(copies):
            with source.open("rb") as file:
                for record in ArchiveIterator(file):
                    if url := record.rec_headers["WARC-Target-URI"]:
                        moved = url.replace("://www.", "://").replace("://", f"://c{copy}.", 1)
                        record.rec_headers.replace_header("WARC-Target-URI", moved)
                        record.rec_headers.remove_header("WARC-Record-ID")
                        writer.write_record(record)


def seconds_on_directories(lake: Path) -> float:
    """They are sought among all pages, and not just among the few that are chosen of each site."""
    stage = ("addresses", "--force", "--lake", lake, _ONE_BY_ONE)
    return siteatlas(*stage) - siteatlas(*stage, "--set=addresses.directories=false")


def seconds_on_facts(folder: Path) -> float:
    """On one core, for one copy."""
    reader, total = Reader(), 0.0
    for site, pages in real_sample(folder).sites.items():
        read = label_site(reader, site, pages).pages
        layouts = [Layout(pages[one.fetch.url], site, one.kind, one.addresses) for one in read]
        total += timed(lambda: list(map(page_facts, layouts)))  # noqa: B023
        total += timed(lambda: review_facts(site, read))  # noqa: B023
    return total
