"""What each strategy finds in Wikispeedia, served as a site on loopback.

A page has its article's title and its links, and nothing else: its category is known to the
scorer alone. The data is by Robert West, Jure Leskovec, Joelle Pineau and Doina Precup.
"""

import argparse
import io
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from html import escape
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import unquote

import networkx as nx

from scripts.benchmarks.measure import siteatlas
from siteatlas.cli.main import main as run_command

PAGES = 300


class Topic(NamedTuple):
    category: str
    ontology: Path
    entity: str
    seeds: tuple[str, str]
    """The article on the wider field, and the one on the topic itself."""


_FOLDER = Path(__file__).with_name("ontologies")
TOPICS = (
    Topic("Birds", _FOLDER / "birds.ttl", "bird", ("Biology", "Bird")),
    Topic(
        "Chemical_elements",
        _FOLDER / "elements.ttl",
        "chemical element",
        ("Chemistry", "Chemical_element"),
    ),
    Topic(
        "Railway_transport", _FOLDER / "railways.ttl", "railway", ("Transport", "Rail_transport")
    ),
)


class Harvest(NamedTuple):
    fetched: int
    found: int
    discovery: float
    """The fewest fetches that reach a target, over the fetches taken to reach the first."""

    @property
    def rate(self) -> float:
        return self.found / self.fetched


@dataclass
class Wikispeedia:
    links: "nx.DiGraph[str]"
    categories: dict[str, set[str]]
    origin: str
    log: list[str]

    def targets(self, topic: Topic) -> set[str]:
        """The seeds are no catch."""
        return self.categories[topic.category] - set(topic.seeds)

    def crawl(self, topic: Topic, seed: str, flags: Sequence[object]) -> Harvest:
        """Scored from the server's log."""
        self.log.clear()
        with TemporaryDirectory() as out, redirect_stdout(io.StringIO()):
            argv = ["crawl", *self.seeding(seed, PAGES), "--out", out, *flags]
            if run_command(list(map(str, argv))):
                raise RuntimeError("the crawl failed")
        targets = self.targets(topic)
        turns = [turn for turn, name in enumerate(self.log, 1) if name in targets]
        steps = nx.single_source_shortest_path_length(self.links, seed)
        fewest = 1 + min(steps[name] for name in targets if name in steps)
        return Harvest(len(self.log), len(turns), fewest / turns[0] if turns else 0.0)

    def seeding(self, seed: str, pages: int) -> list[object]:
        limits = ["--max-pages", pages, "--delay", 0, "--contact", "benchmark@wiki.example"]
        return ["--seed", f"{self.origin}/wiki/{seed}", *limits]


def strategies(topic: Topic) -> dict[str, list[object]]:
    ontology = ["--ontology", topic.ontology, "--entity", topic.entity]
    sets = ("single", "taxonomic", "relational", "total")
    return {
        "breadth-first": [],
        "keyword": ["--topic", topic.entity],
        "keyword, --tunnel 2": ["--topic", topic.entity, "--tunnel", 2],
        **{f"ontology, {name}": [*ontology, "--follow", name] for name in sets},
        "backlinks": ["--order", "backlinks"],
    }


def title_of(article: str) -> str:
    return unquote(article).replace("_", " ")


@contextmanager
def served(folder: Path) -> Iterator[Wikispeedia]:
    links: nx.DiGraph[str] = nx.DiGraph(list(_pairs(folder / "links.tsv")))
    categories = defaultdict(set)
    for article, category in _pairs(folder / "categories.tsv"):
        categories[category.rpartition(".")[2]].add(article)
    log = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            article = self.path.removeprefix("/wiki/")
            if article not in links:
                return self.send_error(404)
            log.append(article)
            title = escape(title_of(article))
            items = (f'<li><a href="{to}">{escape(title_of(to))}</a>' for to in links[article])
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            html = f'<html lang="en"><title>{title}</title><h1>{title}</h1><ul>{"".join(items)}'
            self.wfile.write(html.encode())
            return None

        def log_message(self, *_: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Wikispeedia(links, categories, f"http://127.0.0.1:{server.server_port}", log)
        finally:
            server.shutdown()


def _pairs(file: Path) -> Iterator[tuple[str, str]]:
    for line in file.read_text().splitlines():
        if line and not line.startswith("#"):
            first, second = line.split("\t")
            yield first, second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Holds links.tsv and categories.tsv.")
    with served(parser.parse_args().folder) as wiki, TemporaryDirectory() as scratch:
        # The order by rank needs a lake, which a crawl of the whole site makes.
        archives, lake = Path(scratch, "all"), Path(scratch, "lake")
        siteatlas("crawl", *wiki.seeding("Biology", len(wiki.links)), "--out", archives)
        siteatlas("run", "--lake", lake, "--warc", archives, "--until", "rank", "--page-ranks")
        for topic in TOPICS:
            by_name = strategies(topic) | {"rank": ["--order", "rank", "--lake", lake]}
            for seed in topic.seeds:
                print(f"\n{topic.category} ({len(wiki.targets(topic))} targets), from {seed}")
                print(f"  {'':24}fetched  found  harvest  discovery")
                for name, flags in by_name.items():
                    got = wiki.crawl(topic, seed, flags)
                    rates = f"{got.rate:9.3f}{got.discovery:11.2f}"
                    print(f"  {name:24}{got.fetched:7}{got.found:7}{rates}", flush=True)
