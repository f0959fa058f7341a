"""siteatlas demo."""

import argparse
import shlex

from siteatlas import pipeline
from siteatlas.cli.flags import open_lake, settings_from
from siteatlas.cli.output import show, show_rows
from siteatlas.cli.progress import print_summary
from siteatlas.cli.stage import add_run_flags, make_runner
from siteatlas.config import Settings
from siteatlas.demo.sample import write_sample
from siteatlas.errors import UserError
from siteatlas.lake.query import Database
from siteatlas.storage.sources import find_sources

_RESULTS = {
    "Placed sites": """
        SELECT site, city, country, method, round(confidence, 3) AS confidence
        FROM site_geo ORDER BY site""",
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
    sample = lake.root / "_sample"
    if lake.manifests() and not sample.files():
        raise UserError(f"The lake at {lake.root} holds real data; give the demo another --lake.")
    write_sample(sample)
    args.set.append(f"logs.geoip={sample / 'towns.mmdb'}")
    settings, stages = settings_from(args), pipeline.plan()
    sources = {
        stage.name: find_sources([str(sample / stage.source)], settings.storage)
        for stage in stages
        if stage.source in ("warc", "logs")
    }
    for record in make_runner(args, settings, stages).run_all(stages, sources):
        print_summary(record)
    database = Database(lake)
    show("")
    for title, query in _RESULTS.items():
        show_rows(title, database.rows(query))
    where = f"--lake {shlex.quote(args.lake)}"
    show(
        "Next:",
        f"  siteatlas explain {where} kazan-bakery.example",
        f'  siteatlas sql {where} "SELECT * FROM site_geo"',
        f"  siteatlas status {where}",
    )
