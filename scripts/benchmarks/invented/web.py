"""A crawl and its logs, of any size, with the web's skew and with known answers."""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
from isal import igzip
from numpy.typing import NDArray

from scripts.benchmarks.invented.requests import DAYS, Integers, joined, log_text
from scripts.benchmarks.measure import CORES
from siteatlas.cli.demo.logs import ip_database
from siteatlas.cli.demo.world import ELSEWHERE, TOWNS, TRADES

_WITH_ADDRESS = 0.1
_HITS_A_SITE = 400
_LOCAL_VISITORS = 0.7
_LINKS_A_PAGE = 3
_NEIGHBOURS = 5_000
_GIANTS = 3
_CONTACTS = {"en": "Contact", "de": "Kontakt", "fr": "Contact", "ru": "Контакты"}
_CONTACTS |= {"uk": "Контакти", "zh": "联系我们"}
_IN_LETTERS = str.maketrans("0123456789", "abcdefghij")
_FIRST_NETWORK = (198 << 24) + (18 << 16)  # The demo's IP database has a /24 for each place.


@dataclass(frozen=True)
class Web:
    """Most sites have one page, and the first few are giants. Links follow Zipf's law."""

    sites: int
    giant_share: float = 0.1
    """The share of all pages, and of all hits, that site 0 has."""
    with_logs: float = 0.005
    """The share of sites that have hits."""
    seed: int = 0

    @cached_property
    def towns(self) -> Integers:
        return self._random("towns").integers(len(TOWNS), size=self.sites)

    @cached_property
    def has_address(self) -> NDArray[np.bool_]:
        return self._random("addresses").random(self.sites) < _WITH_ADDRESS

    @cached_property
    def pages(self) -> Integers:
        tail = self._random("pages").pareto(3.5, self.sites).astype(np.int64)
        return self._with_giants(1 + tail)

    @cached_property
    def hits(self) -> Integers:
        return self._with_giants(
            _HITS_A_SITE * (self._random("hits").random(self.sites) < self.with_logs)
        )

    @property
    def links(self) -> int:
        """To other sites, and from each home page to its contact page."""
        return int(_LINKS_A_PAGE * self.pages.sum() + (self.pages > 1).sum())

    def answers(self) -> pa.Table:
        """The city of each site that gives it away, by its address or by its visitors."""
        placed = np.flatnonzero(self.has_address | (self.hits > 0))
        cities = np.array([town.geoname_id for town in TOWNS])[self.towns[placed]]
        return pa.table({"site": _hosts(placed), "geoname_id": cities})

    def write_archives(self, folder: Path, files: int) -> None:
        """Pages lie in the order of their sites, so a giant fills whole files."""
        folder.mkdir(parents=True)
        site_of_page = np.repeat(np.arange(self.sites), self.pages)
        number = np.arange(len(site_of_page)) - (self.pages.cumsum() - self.pages)[site_of_page]
        shares = np.array_split(np.c_[site_of_page, number], files)
        paths = [folder / f"{file}.warc.gz" for file in range(files)]
        with ProcessPoolExecutor(CORES) as pool:
            list(pool.map(self._write_archive, paths, shares, chunksize=-(-files // CORES)))

    def write_logs(self, folder: Path, files: int) -> None:
        folder.mkdir(parents=True)
        draw = self._random("logs")
        sites = draw.permutation(np.repeat(np.arange(self.sites), self.hits))
        anywhere = draw.integers(len(TOWNS) + len(ELSEWHERE), size=len(sites))
        places = np.where(draw.random(len(sites)) < _LOCAL_VISITORS, self.towns[sites], anywhere)
        addresses = _FIRST_NETWORK + (places << 8) + draw.integers(1, 255, len(sites))
        seconds = np.arange(len(sites)) * DAYS * 86_400 // len(sites)
        for file, rows in enumerate(np.array_split(np.arange(len(sites)), files)):
            text = log_text(draw, _hosts(sites[rows]), addresses[rows], seconds[rows])
            (folder / f"{file}.log").write_bytes(text)

    def write(self, folder: Path, files: int = 16) -> list[str]:
        """Write all the input, and return the flags that give it to `siteatlas run`."""
        self.write_archives(folder / "warc", files)
        self.write_logs(folder / "logs", files)
        (folder / "towns.mmdb").write_bytes(ip_database())
        return [f"--warc={folder}/warc", f"--logs={folder}/logs", f"--geoip={folder}/towns.mmdb"]

    def _write_archive(self, file: Path, pages: Integers) -> None:
        draw = random.Random(f"{self.seed} {file.name}")
        records = (self._record(site, page, draw) for site, page in pages.tolist())
        file.write_bytes(b"".join(igzip.compress(record, 1, mtime=0) for record in records))

    def _record(self, site: int, page: int, draw: random.Random) -> bytes:
        path = "/" if page == 0 else "/contact" if page == 1 else f"/news/{page}"
        html = "".join(self._html(site, page, draw)).encode()
        block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + html
        header = (
            "WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2026-03-30T00:00:00Z\r\n"
            f"WARC-Record-ID: <urn:example:{self.seed}:{site}:{page}>\r\n"
            f"WARC-Target-URI: https://s{site}.example{path}\r\n"
            f"Content-Length: {len(block)}\r\n\r\n"
        )
        return header.encode() + block + b"\r\n\r\n"

    def _html(self, site: int, page: int, draw: random.Random) -> Iterator[str]:
        town, pages = TOWNS[self.towns[site]], self.pages[site]
        title, about = list(TRADES.values())[site % len(TRADES)][town.language]
        yield f"<title>{title} {owner_name(site)}</title><h1>{title}</h1><p>{about}</p>"
        if page == 0 and pages > 1:
            yield f'<a href="/contact">{_CONTACTS[town.language]}</a>'
        if page == min(1, pages - 1) and self.has_address[site]:
            yield f"<footer>{town.address.format(draw.randint(1, 99))}<br>{town.phone}</footer>"
        if page > 1:  # An article gives somebody else's address, which must not label its site.
            yield '<meta property="og:type" content="article">'
            yield '<meta property="article:published_time" content="2026-03-01">'
            yield f"<p>{draw.choice(TOWNS).address.format(page % 99 + 1)}</p><p>{about * 9}</p>"
        for link in range(_LINKS_A_PAGE):
            near = (site + draw.randrange(_NEIGHBOURS)) % self.sites
            famous = int(self.sites ** draw.random()) - 1
            yield f'<p><a href="https://s{near if link else famous}.example/">{title}</a>'

    def _with_giants(self, amounts: Integers) -> Integers:
        shares = self.giant_share / 4.0 ** np.arange(_GIANTS)
        amounts[:_GIANTS] = amounts[_GIANTS:].sum() * shares / (1 - shares.sum())
        return amounts

    def _random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose.encode()])


def owner_name(site: int) -> str:
    """Sites that differ only in digits, and share an address, would be taken for parked ones."""
    return f"Q{site}".translate(_IN_LETTERS)


def _hosts(sites: Integers) -> pa.Array:
    return joined("s", sites, ".example")
