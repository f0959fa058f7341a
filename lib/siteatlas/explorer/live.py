"""A lake that may be republished while it is being read."""

import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from siteatlas.config import Settings
from siteatlas.errors import UserError
from siteatlas.lake.lake import Lake
from siteatlas.lake.query import Database
from siteatlas.lake.tables import TABLES
from siteatlas.places.gazetteer import load_gazetteer
from siteatlas.search.index import SearchIndex
from siteatlas.web.sites import SiteRules

T = TypeVar("T")

# On an object store, looking for new manifests costs a request a table.
_REMOTE_RECHECK_SECONDS = 10

# Every question about links would unpack both names of every edge, which is most of its time.
# This table, made once, has numbers in their place. DuckDB spills it to disk if need be.
_EDGE_KEYS = """CREATE TEMP TABLE edge_keys AS
    SELECT hash(src) AS src_key, hash(dst) AS dst_key, least(links, 2e9)::INT AS links
    FROM site_edges"""


class Snapshot(Database):
    """The tables of one moment. One that the lake lacks reads as empty, so any can be joined."""

    def __init__(self, lake: Lake, settings: Settings, **options: str) -> None:
        super().__init__(lake, **options)
        self.index = SearchIndex(lake, settings)
        self._settings = settings

    def site_named(self, name: str) -> str:
        """The site that a user means by a host name or a URL."""
        rules = SiteRules.load(self._settings.sites, self._settings.storage)
        return rules.site(name.strip()) or name

    def require(self, tables: Iterable[str]) -> None:
        for table in tables:
            if not self.has(table):
                raise self.lake.missing([table])

    def _create_views(self, words: Iterable[str]) -> None:
        named = set(words)
        if "edge_keys" in named - self._views:
            self._create_views(["site_edges"])
            self._connection.execute(_EDGE_KEYS)
            self._views.add("edge_keys")
        super()._create_views(named)
        for name in (named & TABLES.keys()) - self._views:
            self._connection.register(name, TABLES[name].schema.empty_table())
            self._views.add(name)


class LiveLake:
    """Answers one question at a time, from the newest tables.

    DuckDB puts every core on each query, so a queue costs little, and it keeps one connection
    and one memory limit for any number of clients.
    """

    def __init__(self, lake: Lake, settings: Settings, memory_mb: int, scratch: Path) -> None:
        self._lake = lake
        self._settings = settings
        self._options = {
            "memory_limit": f"{memory_mb}MB",
            "temp_directory": str(scratch),
            "allocator_background_threads": "true",
        }
        self._turn = threading.Lock()
        self._snapshot = self._open()
        self._recheck_seconds = 0 if lake.root.kind == "file" else _REMOTE_RECHECK_SECONDS
        self._checked_at = time.monotonic()

    def warm(self) -> None:
        """Do now what the first question of its kind would wait for."""
        load_gazetteer()
        # DuckDB and Arrow import much on meeting their first parameter and their first time.
        self.read(lambda snapshot: snapshot.rows("SELECT now(), ? FROM edge_keys LIMIT 1", [""]))

    def read(self, question: Callable[[Snapshot], T]) -> T:
        with self._turn:
            if time.monotonic() - self._checked_at >= self._recheck_seconds:
                self._catch_up()
            while True:
                try:
                    return question(self._snapshot)
                except (UserError, OSError, pa.ArrowException):
                    # A publisher deletes the old files, even under a running query.
                    if not self._catch_up():
                        raise

    def _catch_up(self) -> bool:
        """Whether the lake had changed."""
        has_changed = self._lake.manifests() != self._snapshot.manifests
        if has_changed:
            self._snapshot = self._open()
        self._checked_at = time.monotonic()
        return has_changed

    def _open(self) -> Snapshot:
        return Snapshot(self._lake, self._settings, **self._options)
