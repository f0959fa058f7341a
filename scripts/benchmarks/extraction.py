"""Time ingest-warc beside the same Spark job written with BeautifulSoup and lxml.

    .venv/bin/python scripts/benchmarks/extraction.py [--repeat N] PATH...

Both read the HTML responses of the archives, repeated, in one warmed-up session, and write a
table of pages. The two tables are compared, and a ratio is printed only if they agree.
"""

import argparse
import io
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin, urlsplit

import duckdb
from bs4 import BeautifulSoup, Tag
from pyspark.sql import SparkSession
from warcio import ArchiveIterator, WARCWriter

from siteatlas.config import Settings
from siteatlas.lake.lake import Lake
from siteatlas.lake.tables.crawl import PAGES
from siteatlas.lake.writer import TableWriter
from siteatlas.pipeline import STAGES
from siteatlas.runner import Runner
from siteatlas.spark.session import start_session
from siteatlas.storage.location import Location
from siteatlas.storage.sources import Source, find_sources
from siteatlas.web.language import language_of
from siteatlas.web.metadata import useful_meta
from siteatlas.web.text import BLOCK_TAGS, INVISIBLE_TAGS, one_line

MIN_AGREEMENT = 0.95
"""Two parsers mend broken HTML differently, so a few pages may differ."""

AGREEMENT = """
with digest as (
    select starts_with(filename, $ours) as ours, warc_offset, parse_filename(warc_file) as file,
        title, len(json_ld) as scripts, len(links) as links,
        length(regexp_replace(text, '\\s', '', 'g')) as characters
    from read_parquet([$ours || '/pages/*/*.parquet', $peer || '/*/*.parquet'], filename = true)
)
select count(*) as pages,
    avg((a.file = b.file is true)::int) as "in both tables",
    avg((a.title is not distinct from b.title)::int) as "same title",
    avg((a.scripts = b.scripts)::int) as "same JSON-LD count",
    avg((abs(a.links - b.links) <= 0.05 * a.links)::int) as "links within 5%",
    avg((abs(a.characters - b.characters) <= 0.05 * a.characters)::int) as "text within 5%"
from (from digest where ours) a full join (from digest where not ours) b
    on a.file = b.file and a.warc_offset = b.warc_offset
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="WARC files, or folders of them")
    parser.add_argument("--repeat", type=int, default=10, help="copies of the input to read")
    args = parser.parse_args()
    spark = start_session(Settings())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        archives = [html_responses(s) for s in find_sources(args.paths) if ".warc" in s.url]
        cores = spark.sparkContext.defaultParallelism
        warm_up = write_copies(archives[:1], cores, folder / "warm-up")
        sources = write_copies(archives, args.repeat, folder / "input")
        seconds = {}
        for job in (with_siteatlas, with_beautiful_soup):
            job(spark, warm_up, folder / f"warm-{job.__name__}")
            seconds[job] = timed(partial(job, spark, sources, folder / job.__name__))
        pages = check_agreement(folder / "with_siteatlas", folder / "with_beautiful_soup")
    ours, peer = seconds.values()
    print(f"{pages:,} pages on {cores} cores")
    print(f"siteatlas              {ours:7.1f} s {pages / ours:7.0f} pages/s")
    print(f"BeautifulSoup and lxml {peer:7.1f} s {pages / peer:7.0f} pages/s")
    print(f"ratio {peer / ours:.1f}")


def html_responses(source: Source) -> bytes:
    """The records that both jobs take for pages, gzipped one by one."""
    kept = io.BytesIO()
    writer = WARCWriter(kept)
    with source.open() as file:
        for record in ArchiveIterator(file):
            http = record.http_headers
            is_found = record.rec_type == "response" and http and http.get_statuscode() == "200"
            if is_found and "html" in http.get_header("Content-Type", ""):
                writer.write_record(record)
    return kept.getvalue()


def write_copies(archives: Sequence[bytes], repeat: int, folder: Path) -> list[Source]:
    """Each copy opens with a record of its own, or siteatlas would pass over it as a repeat."""
    folder.mkdir()
    for number, archive in enumerate(list(archives) * repeat):
        with (folder / f"{number}.warc.gz").open("wb") as file:
            writer = WARCWriter(file)
            writer.write_record(writer.create_warcinfo_record(f"{number}.warc.gz", {}))
            file.write(archive)
    return find_sources([str(folder)])


def timed(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def with_siteatlas(spark: SparkSession, sources: Sequence[Source], out: Path) -> None:
    Runner(Lake.open(out), Settings(), lambda: spark).run(STAGES["ingest-warc"], sources)


def with_beautiful_soup(spark: SparkSession, sources: Sequence[Source], out: Path) -> None:
    def write_pages(task: Iterable[Source]) -> None:
        writer = TableWriter(PAGES, Location.of(out))
        for source in task:
            for page in soup_pages(source):
                writer.add(page)
        writer.close()

    context = spark.sparkContext
    context.parallelize(sources, context.defaultParallelism).foreachPartition(write_pages)


def soup_pages(source: Source) -> Iterator[dict[str, Any]]:
    with source.open() as file:
        records = ArchiveIterator(file)
        for record in records:
            if record.rec_type == "response":
                url = record.rec_headers.get_header("WARC-Target-URI")
                page = soup_page(record.content_stream().read(), url)
                offset = records.get_record_offset()
                yield page | {"crawl": "default", "warc_file": source.url, "warc_offset": offset}


def soup_page(body: bytes, url: str) -> dict[str, Any]:
    """The work of `parse_page`, less microdata, dates, feeds, contact links and limits."""
    with warnings.catch_warnings(action="ignore"):  # of pages that look like XML
        soup = BeautifulSoup(body, "lxml")
    title = one_line(soup.title.get_text()) if soup.title else ""
    json_ld = [tag.get_text().strip() for tag in soup("script", type=re.compile(r"ld\+json"))]
    meta = useful_meta({k: str(v) for k, v in tag.attrs.items()} for tag in soup("meta"))
    for tag in soup([*INVISIBLE_TAGS.split(), "template"]):
        tag.extract()
    for tag in soup([*BLOCK_TAGS.split(), "br"]):
        tag.insert(0, "\x1e")
        tag.append("\x1e")
    text = "\n".join(filter(None, map(one_line, soup.get_text().split("\x1e"))))
    base = urljoin(url, str(soup.base.get("href", ""))) if soup.base else url
    return {
        "url": url,
        "site": soup_site(url),
        "language": language_of(text),
        "title": title or None,
        "description": meta.get("description"),
        "text": text,
        "links": [link for tag in soup("a", href=True) if (link := soup_link(tag, base))],
        "json_ld": list(filter(None, json_ld)),
        "meta": meta,
    }


def soup_link(tag: Tag, base: str) -> tuple[str, str, str, bool] | None:
    href = str(tag["href"]).strip()
    try:
        url = urldefrag(urljoin(base, href)).url
        site = soup_site(url)
    except ValueError:
        return None
    if not href or href.startswith("#") or not site or not url.startswith("http"):
        return None
    return url, site, one_line(tag.get_text()), "nofollow" in tag.get_attribute_list("rel")


def soup_site(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def check_agreement(ours: Path, peer: Path) -> int:
    result = duckdb.execute(AGREEMENT, {"ours": str(ours), "peer": str(peer)})
    pages, *shares = result.fetchall()[0]
    for column, share in zip(result.description[1:], shares, strict=True):
        print(f"{column[0]:<22} {share:7.1%}")
    if shares[0] < 1 or min(shares) < MIN_AGREEMENT:
        sys.exit("The two jobs did not do the same work.")
    return int(pages)


if __name__ == "__main__":
    main()
