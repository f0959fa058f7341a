"""From the PATHs that a user gives to the files that they mean."""

import gzip
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from glob import has_magic
from typing import Any, BinaryIO

from siteatlas.errors import UserError
from siteatlas.storage.location import Location
from siteatlas.storage.settings import StorageSettings


@dataclass(frozen=True)
class Source:
    """One input file. Over HTTP, its size and time are unknown and it is taken not to change."""

    location: Location
    size: int | None = None
    modified: float | None = None
    named: bool = field(default=True, compare=False)
    """False for a file that was merely found in a folder, and may be something else."""

    @property
    def url(self) -> str:
        return self.location.url

    def open(self) -> BinaryIO:
        try:
            return self.location.open()
        except OSError as error:
            raise UserError(f"Cannot read {self.url}: {error.strerror or error}.") from error


def find_sources(
    paths: Iterable[str], settings: StorageSettings | None = None, *, missing_ok: bool = False
) -> list[Source]:
    """Expand files, folders, globs and @lists. Each file comes once, in the order given."""
    found: dict[str, Source] = {}
    for path in paths:
        is_list = path.startswith("@") or path.lower().endswith(".paths.gz")
        location = Location.of(path.removeprefix("@"), settings)
        for entry in _listed(location) if is_list else [location]:
            sources = _expand(entry)
            if not sources and not missing_ok:
                origin = f", which {location} lists" if is_list else ""
                raise UserError(f"There is no file at {entry}{origin}.")
            for source in sources:
                found.setdefault(source.url, source)
    return list(found.values())


def _expand(location: Location) -> list[Source]:
    if location.kind == "http":
        return [Source(location)]
    fs, path = location.fs, location.path
    if fs.exists(path):
        matches = {path: fs.info(path)}
    else:
        matches = fs.glob(path, detail=True) if has_magic(path) else {}
    sources = []
    for match, info in sorted(matches.items()):
        if info["type"] != "directory":
            sources.append(_source(location.at(match), info, named=match == path))
            continue
        for name, inner in sorted(fs.find(match, detail=True).items()):
            is_hidden = "/." in name.removeprefix(match)
            if not is_hidden and (not inner.get("islink") or fs.isfile(name)):
                sources.append(_source(location.at(name), inner, named=False))
    return sources


def _source(location: Location, info: dict[str, Any], *, named: bool) -> Source:
    if info.get("islink"):
        info = location.fs.info(location.path)
    modified = info.get("mtime") or info.get("LastModified")
    if isinstance(modified, datetime):
        modified = modified.timestamp()
    return Source(location, info["size"], modified, named)


def _listed(listing: Location) -> Iterator[Location]:
    try:
        with Source(listing).open() as stream:
            content = (
                gzip.GzipFile(fileobj=stream) if listing.name.lower().endswith(".gz") else stream
            )
            lines = io.TextIOWrapper(content, encoding="utf-8-sig").readlines()
    except (UnicodeError, OSError, EOFError) as error:
        raise UserError(f"{listing} is not a list of paths in UTF-8: {error}.") from error
    for line in lines:
        entry = line.strip().strip('"')
        if entry and not entry.startswith("#"):
            yield _anchored(entry, listing)


def _anchored(entry: str, listing: Location) -> Location:
    settings = listing.settings
    if "://" in entry:
        location = Location.of(entry, settings)
        if location.kind == "file" and listing.kind == "http":
            raise UserError(f"{listing} comes from the web, and may not name the file {entry}.")
        return location
    if settings.base_url:
        return Location.of(settings.base_url, settings) / entry.lstrip("/")
    if listing.kind != "file":  # Common Crawl's entries start at the root of the host or bucket.
        return listing.root / entry.lstrip("/")
    beside = listing.parent / entry
    is_beside = not entry.startswith("/") and _expand(beside)
    return Location.of(beside.url if is_beside else entry, settings)
