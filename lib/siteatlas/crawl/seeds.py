"""Where a crawl starts: the user's URLs and lists, or the lake."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from siteatlas.crawl import urls
from siteatlas.crawl.journal import IN_THE_LAKE
from siteatlas.crawl.queue import Entry
from siteatlas.crawl.settings import CrawlerSettings
from siteatlas.errors import UserError
from siteatlas.lake.lake import Lake
from siteatlas.lake.query import Database
from siteatlas.storage.settings import StorageSettings
from siteatlas.web.rule_files import Row, rows_of
from siteatlas.web.sites import SiteRules
from siteatlas.web.urls import normalise_url, origin_of

_MAX_RANKS = 2_000_000
_ADDRESS = re.compile(
    r"https?://.+|(?:[^\s/@:]+\.[^\W\d][\w-]+\.?|\d+(?:\.\d+){3}|localhost)(?::\d+)?(?:[/?].*)?",
    re.IGNORECASE,
)
# A URL alone on its line is whole, unless a separator ends its host or follows a slash. In any
# other row, one with a separator in it has to be quoted, as spreadsheets do.
_CELL = re.compile(
    r'"[^"]*"|^\s*https?://[^\s,;|/]+/(?:\S*[^\s,;|])?(?<![,;|])(?=\s|$)|[^\s,;|"]+',
    re.IGNORECASE,
)


def seed_of(text: str, rules: SiteRules, is_home: bool = False) -> Entry | None:
    """For a bare host, HTTPS is tried first."""
    text = text.strip()
    is_guess = "://" not in text
    url = normalise_url(f"https://{text}" if is_guess else text)
    site = url and rules.site(text)
    if not url or not site:
        return None
    if is_home and "/" not in site:
        url = f"{origin_of(url)}/"
    return Entry(urls.identity(urls.without_session(url)), url, site, is_guess=is_guess)


def typed_seed(text: str, rules: SiteRules, is_home: bool) -> Entry:
    if "://" not in text and Path(text[:255]).is_file():
        raise UserError(f"{text} is a file; to take the seeds from it, write --seed @{text}.")
    if seed := seed_of(text, rules, is_home):
        return seed
    raise UserError(f"--seed takes an http(s) URL, a host name or @FILE, which {text!r} is not.")


def listed_seeds(
    file: str, rules: SiteRules, is_home: bool, storage: StorageSettings | None = None
) -> tuple[list[Entry], list[Row]]:
    """The first URL or host of each row, and the rows that have none."""
    seeds, unread = [], []
    for row in rows_of(file, storage, _cells, lambda row: not _address(row, first=3)):
        if seed := seed_of(_address(row) or "", rules, is_home):
            seeds.append(seed)
        else:
            unread.append(row)
    if not seeds:
        raise UserError(f"The list {file} has no URL or host name.")
    return seeds, unread


def frontier_seeds(lake: Lake, rules: SiteRules, settings: CrawlerSettings) -> Iterator[Entry]:
    """The frontier, best first, and then the lake's pages, which are not to be fetched again."""
    lake.require_one_of(["frontier"])
    database, (number, shards) = Database(lake), settings.share

    def entries(query: str, outcome: str | None) -> Iterator[Entry]:
        for batch in database.stream(query):
            for url in map(urls.without_session, batch["url"].to_pylist()):
                if urls.shard_of(url, shards) == number and (site := rules.site_of_normal_url(url)):
                    yield Entry(urls.identity(url), url, site, outcome=outcome)

    wanted = "SELECT url FROM frontier ANTI JOIN pages USING (url) ORDER BY score DESC, url"
    return chain(entries(wanted, None), entries("SELECT url FROM pages", IN_THE_LAKE))


def lake_ranks(lake: Lake) -> dict[str, float]:
    """The PageRank of the lake's best sites, and of its best pages where it has those."""
    database, ranks = Database(lake), {}
    tables = {"site_ranks": "site"} | ({"page_ranks": "url"} if database.has("page_ranks") else {})
    for table, key in tables.items():
        query = f"SELECT {key}, pagerank FROM {table} ORDER BY pagerank DESC LIMIT {_MAX_RANKS}"
        for batch in database.stream(query):
            ranks |= dict(zip(*batch.to_pydict().values(), strict=True))
    return ranks


def _cells(line: str) -> list[str]:
    is_comment = line.lstrip(' \t"').startswith("#")
    cells = () if is_comment else _CELL.finditer(line)
    return [text for cell in cells if (text := cell[0].strip('" '))]


def _address(row: Row, first: int | None = None) -> str | None:
    return next(filter(_ADDRESS.fullmatch, row.words[:first]), None)
