"""Time `graph` on the links of real pages, copied under more host names.

Each copy is a web of its own, so the graph must be that many times the graph of one.
"""

import argparse
import tempfile
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from scripts.benchmarks.invented.tables import write_table
from scripts.benchmarks.measure import CORES, require_same_work, siteatlas
from siteatlas.lake.lake import Lake

_COPIES_A_FILE = 50
_COPIES = """
select crawl, fetched_at, warc_file, warc_offset, prefix || site as site,
    replace(url, '://', '://' || prefix) as url,
    [struct_update(link, site := prefix || link.site) for link in links] as links
from (select 'c' || range || '.' as prefix from range($first, $end)), pages
order by prefix
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="WARC files, or folders of them")
    parser.add_argument("--copies", type=int, default=1_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        real, one, many = (Lake.open(Path(scratch, name)) for name in ("real", "one", "many"))
        siteatlas("ingest-warc", *args.paths, "--lake", real.root)
        pages = real.files("pages").to_arrow()
        time_graph(pages, 1, one)
        seconds = time_graph(pages, args.copies, many)
        edges, edges_of_one = (lake.files("site_edges").rows for lake in (many, one))
    links = args.copies * len(pc.list_flatten(pages["links"]))
    print(f"graph: {args.copies * len(pages):,} pages, {links:,} links, {edges:,} edges")
    require_same_work({"edges as in one copy": edges == args.copies * edges_of_one}, 1)
    print(f"  {seconds:.1f} s, or {seconds * CORES / links * 1e6:.2f} µs of a core a link")


def time_graph(pages: pa.Table, copies: int, lake: Lake) -> float:
    database = duckdb.connect()
    database.register("pages", pages)
    files = (
        database.sql(_COPIES, params={"first": first, "end": min(first + _COPIES_A_FILE, copies)})
        for first in range(0, copies, _COPIES_A_FILE)
    )
    write_table(lake, "pages", (rows.to_arrow_table() for rows in files))
    return siteatlas("graph", "--lake", lake.root)
