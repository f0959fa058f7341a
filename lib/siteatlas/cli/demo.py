"""siteatlas demo."""

import argparse
import shlex
from collections.abc import Sequence

from siteatlas import pipeline
from siteatlas.cli.flags import open_lake, settings_from
from siteatlas.cli.output import show, show_rows
from siteatlas.cli.progress import print_summary
from siteatlas.cli.stage import add_run_flags, make_runner
from siteatlas.config import Settings
from siteatlas.demo.showcase.files import CRAWLS, write_showcase
from siteatlas.demo.showcase.web import AFTER, BEFORE
from siteatlas.errors import UserError
from siteatlas.lake.query import Database
from siteatlas.storage.location import Location
from siteatlas.storage.sources import find_sources

_STAGES = [*pipeline.plan(), pipeline.STAGES["changes"]]
_RESULTS = {
    "Some placed sites": """
        SELECT site, city, country, method, round(confidence, 3) AS confidence
        FROM site_geo WHERE site SIMILAR TO '(k|l|m)[a-z]+-bakery.example' ORDER BY site""",
    "Highest ranks": """
        SELECT site, round(pagerank, 4) AS pagerank, in_degree
        FROM site_ranks ORDER BY pagerank DESC, site LIMIT 5""",
    "Aggregates": "SELECT aggregate, name, sites FROM aggregates ORDER BY aggregate",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(lake="demo")
    add_run_flags(parser, [])


def run(args: argparse.Namespace, settings: Settings) -> None:
    lake = open_lake(args, settings)
    inputs = lake.root / "_showcase"
    if lake.manifests() and not inputs.files():
        raise UserError(f"The lake at {lake.root} holds real data; give the demo another --lake.")
    write_showcase(inputs)
    for crawl in CRAWLS:
        _run(args, inputs, [pipeline.STAGES["ingest-warc"]], inputs / "warc" / crawl, crawl)
    _run(
        args,
        inputs,
        [
            s
            for s in _STAGES
            if s.source in (None, "logs")
            and s.name not in ("content", "keywords", "classify", "index")
        ],
        inputs / "logs",
    )
    database = Database(lake)
    show("")
    for title, query in _RESULTS.items():
        show_rows(title, database.rows(query))
    where = f"--lake {shlex.quote(args.lake)}"
    show(
        "Next:",
        f"  siteatlas explain {where} kazan-bakery.example",
        f'  siteatlas search {where} --near Leeds "sourdough bread"',
        f'  siteatlas sql {where} "SELECT * FROM site_geo"',
        "To open the explorer:",
        f"  siteatlas serve {where}",
    )


def _run(
    args: argparse.Namespace,
    inputs: Location,
    stages: Sequence[pipeline.Stage],
    source: Location,
    crawl: str = AFTER,
) -> None:
    """Run stages, of which the first reads `source`. The user's --set has the last word."""
    chosen = [
        f"ingest.crawl={crawl}",
        f"logs.geoip={inputs / 'towns.mmdb'}",
        f"changes.before={BEFORE}",
        f"changes.after={AFTER}",
        "spark.small_input_rows=500000",
    ]
    settings = settings_from(argparse.Namespace(**vars(args) | {"set": [*chosen, *args.set]}))
    sources = {stages[0].name: find_sources([str(source)], settings.storage)}
    for record in make_runner(args, settings, _STAGES).run_all(stages, sources):
        print_summary(record)
