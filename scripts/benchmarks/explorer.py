"""Time the explorer's views in Chromium, over a generated lake of a million sites.

    scripts/benchmark explorer --lake DIR [--sites N] [--fill-only]

The lake is written on the first run, without Spark: see explorer.sql. Each view is opened once, so
nothing is timed twice. `answered` runs from a view's first request to its last response, and
`drawn` until the browser, on the same cores, has painted it. Then it types into the box that finds
a site, and downloads every profile.
"""

import argparse
import math
import re
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import duckdb
import httpx
import psutil
import pyarrow as pa
from playwright.sync_api import Browser, Page, sync_playwright

from scripts.benchmarks.invented.tables import write_table
from scripts.benchmarks.search import publish_index
from siteatlas.extract.places.gazetteer import Kind, load_gazetteer
from siteatlas.lake.database import Database
from siteatlas.lake.lake import Lake
from siteatlas.query.formats import Row, each_row

COUNTRIES = ("US", "DE", "FR", "GB", "RU", "UA", "CN", "BR", "IN", "JP", "AU", "ZA")
TOWNS = 20_000
ROWS_A_BATCH = 50_000
SHARD_PAGES = 250_000

# A page's text is one line ten times over, so that line gives the index the same terms.
HOME_PAGES = """
    SELECT url, site, pages.domain, crawl, language, title, split_part(text, chr(10), 1) AS text,
        pagerank / (SELECT min(pagerank) FROM site_ranks) AS relative_rank, city AS place,
        CASE WHEN city IS NOT NULL THEN [struct_pack(
            role := 'provider', level, geoname_id, city, region, country, latitude, longitude
        )] END AS places, geoname_id AS label_id
    FROM pages JOIN site_ranks USING (site) LEFT JOIN site_geo USING (site)
    WHERE url LIKE '%/' AND hash(site) % $shards = $shard
"""

OPEN_VIEW = """async (target) => {
    const { go } = await import("/static/address.js");
    const frame = () => new Promise(requestAnimationFrame);
    performance.clearResourceTimings();
    const started = performance.now();
    go(target);
    while (document.querySelector("[aria-busy]")) await new Promise((done) => setTimeout(done, 20));
    await frame();
    const loaded = performance.getEntriesByType("resource");
    const calls = loaded.filter((call) => call.name.includes("/api/"));
    return {
        answered: Math.max(...calls.map((call) => call.responseEnd)) - started,
        drawn: performance.now() - started,
        problem: document.querySelector(".notice, .side .empty, .search .empty")?.textContent ?? "",
    };
}"""


def towns() -> pa.Table:
    gazetteer = load_gazetteer()
    entries = [entry for country in COUNTRIES for entry in gazetteer.entries(country, Kind.CITY)]
    largest = sorted(entries, key=lambda entry: -entry.population)[:TOWNS]
    rows = [gazetteer.place(entry)._asdict() | {"number": n} for n, entry in enumerate(largest)]
    return pa.Table.from_pylist(rows)


def fill(lake: Lake, sites: int) -> None:
    script = Path(__file__).with_suffix(".sql").read_text()
    source = duckdb.connect(config={"threads": 1})  # One thread keeps a site's rows together.
    source.register("towns", towns())
    source.execute(f"SET VARIABLE sites = {sites}; SET VARIABLE towns = {TOWNS}")
    source.execute(f"CREATE VIEW ids AS SELECT range AS id FROM range({sites}); {script}")
    for table in re.findall(r"CREATE VIEW (\w+)", script):
        write_table(lake, table, [source.sql(f"FROM {table}").to_arrow_reader(ROWS_A_BATCH)])
        print(f"{table}: {lake.files(table).rows:,} rows", file=sys.stderr)


def index(lake: Lake) -> None:
    shards = math.ceil(lake.files("site_nodes").rows / SHARD_PAGES)

    def pages(shard: int) -> Iterator[Row]:
        yield from each_row(Database(lake).stream(HOME_PAGES, {"shard": shard, "shards": shards}))

    publish_index(lake, [pages(shard) for shard in range(shards)])


def views(lake: Lake) -> dict[str, str]:
    """The largest case of each: the biggest city and aggregate, the site with the most links."""
    database = Database(lake)
    famous = database.rows("SELECT site FROM site_ranks ORDER BY in_degree DESC LIMIT 2")
    # The first one's name happens to sort before all others, which makes it cheap to look up.
    other, site = (row["site"] for row in famous)
    [usual] = database.rows("SELECT site FROM visit_labels WHERE site LIKE 'a%' LIMIT 1")
    [city] = database.rows("SELECT mode({'country': country, 'city': city}) AS place FROM site_geo")
    [common] = database.rows("SELECT mode(keyword) AS word FROM site_keywords")
    [kind] = database.rows(
        "SELECT topic, site_geo.method FROM site_topics JOIN site_geo USING (site) LIMIT 1"
    )
    word, place = common["word"], city["place"]
    asked = {
        "map": ("/map", {}),
        "map, regions": ("/map", {"level": "region", "role": "provider"}),
        "map, filtered": (
            "/map",
            kind | {"min_confidence": 0.7},
        ),
        "map, largest city": ("/map", place),
        "directory": ("/directory", {}),
        "directory, by name": ("/directory", {"sort": "name", "offset": 50}),
        "directory, filtered": ("/directory", kind | place | {"status": "live", "sort": "phone"}),
        "directory, by a word": ("/directory", {"q": word}),
        "sites that match": ("/site", {"find": word}),
        "site": ("/site", usual),
        "site, much linked": ("/site", {"site": site}),
        "site, stored page": ("/site", {"site": site, "page": f"https://{site}/"}),
        "aggregates": ("/graph", {}),
        "aggregates, by keyword": ("/graph", {"keyword": word}),
        "largest aggregate": ("/graph", {"aggregate": 1}),
        "the same, by keyword": ("/graph", {"aggregate": 1, "keyword": word, "min_links": 2}),
        "neighbours": ("/graph", {"focus": usual["site"]}),
        "neighbours, most linked": ("/graph", {"focus": other}),
        "changes": ("/changes", {}),
        "changes, members": ("/changes", {"aggregate": 1}),
        "changes, new sites": ("/changes", {"kind": "new"}),
        "changes, other towns": ("/changes", {"kind": "relocated"}),
        "search": ("/search", {"q": word}),
        "search, near": ("/search", {"q": word, "near": place["city"]}),
        "runs": ("/runs", {}),
    }
    return {name: f"{path}?{urlencode(params)}" for name, (path, params) in asked.items()}


@contextmanager
def serving(lake: Path, *flags: str, python: str = sys.executable) -> Iterator[tuple[str, int]]:
    """The real command's address, and its process id."""
    command = [python, "-m", "siteatlas", "serve", "--lake", str(lake), "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield re.findall(r"http\S+", server.stdout.readline())[0], server.pid
        finally:
            server.terminate()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's browser, which can resolve no name."""
    flags = [
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ^NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags) as browser,
    ):
        yield browser


def peak_megabytes(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def time_views(page: Page, address: str, targets: dict[str, str]) -> None:
    page.goto(f"{address}site")  # A view that asks for nothing, so that the scripts are loaded.
    page.evaluate("import('/static/charts.js').then((charts) => charts.plotly()).then(() => {})")
    print(f"{'view':<26}{'answered':>10}{'drawn':>10}")
    for name, target in targets.items():
        took = page.evaluate(OPEN_VIEW, target)
        if took["problem"]:
            sys.exit(f"{name}: {took['problem']}")
        seconds = "".join(f"{took[step] / 1000:8.2f} s" for step in ("answered", "drawn"))
        print(f"{name:<26}{seconds}", flush=True)


def typed(lake: Lake) -> list[str]:
    """Each keystroke of some hosts and names, and of a word that no site has."""
    sample = Database(lake).rows("SELECT site, name FROM site_profiles ORDER BY hash(site) LIMIT 4")
    texts = [*(row["site"][3:12] for row in sample), *(row["name"] for row in sample), "nowhere"]
    return [text[:end] for text in texts for end in range(1, len(text) + 1)]


def time_suggestions(client: httpx.Client, texts: list[str]) -> None:
    answers = (client.get("api/names/sites", params={"q": text}) for text in texts)
    took = [answer.raise_for_status().elapsed.total_seconds() * 1000 for answer in answers]
    middle, high = statistics.median(took), statistics.quantiles(took, n=20)[-1]
    print(
        f"{len(took)} suggestions: median {middle:.0f} ms, 95th percentile {high:.0f} ms, "
        f"slowest {max(took):.0f} ms"
    )


def time_download(client: httpx.Client, pid: int, sites: int) -> None:
    server, started = psutil.Process(pid), time.perf_counter()
    lines, size, memory = -1, 0, [server.memory_info().rss]
    with client.stream("GET", "api/directory?csv=site_profiles") as response:
        waited = time.perf_counter() - started
        for chunk in response.raise_for_status().iter_bytes(1 << 20):
            lines, size = lines + chunk.count(b"\n"), size + len(chunk)
            memory.append(server.memory_info().rss)
    if lines != sites:
        sys.exit(f"The download has {lines:,} rows of {sites:,}.")
    took = time.perf_counter() - started
    print(f"{lines:,} profiles, {size / 1e6:.0f} MB: begun in {waited:.1f} s, done in {took:.0f} s")
    quarters = [memory[1 + (len(memory) - 2) * quarter // 4] >> 20 for quarter in range(5)]
    print(f"The server's MB before it: {memory[0] >> 20}, and at each quarter: {quarters}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--lake", type=Path, required=True)
    parser.add_argument("--sites", type=int, default=1_000_000)
    parser.add_argument("--fill-only", action="store_true")
    args = parser.parse_args()
    lake = Lake.open(args.lake)
    if not lake.manifests():
        fill(lake, args.sites)
    if not lake.manifest("search_shards"):
        index(lake)
    if args.fill_only:
        return
    targets = views(lake)
    texts, sites, started = typed(lake), lake.files("site_nodes").rows, time.perf_counter()
    with (
        serving(args.lake) as (address, pid),
        httpx.Client(base_url=address, trust_env=False, timeout=None) as client,
    ):
        client.get("api/lake")
        print(f"The server answers after {time.perf_counter() - started:.0f} s")
        with chromium() as browser:
            time_views(browser.new_page(), address, targets)
        time_suggestions(client, texts)
        print(f"The server's peak memory so far: {peak_megabytes(pid):.0f} MB")
        time_download(client, pid, sites)
        print(f"{sites:,} sites. The server's peak memory: {peak_megabytes(pid):.0f} MB")
