"""Typed settings: defaults, then a TOML file, then flags. An unknown key is an error."""

import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ValidationError
from pydantic_core import ErrorDetails

from siteatlas.crawl.settings import CrawlerSettings
from siteatlas.errors import UserError
from siteatlas.focus.settings import FrontierSettings
from siteatlas.geo.settings import AddressSettings, LocateSettings
from siteatlas.geo.visits.settings import VisitSettings
from siteatlas.graph.settings import (
    AggregateSettings,
    ChangeSettings,
    GraphSettings,
    RankSettings,
    RegionSettings,
)
from siteatlas.ingest.links.settings import LinkListSettings
from siteatlas.ingest.logs.settings import LogSettings
from siteatlas.ingest.settings import IngestSettings
from siteatlas.ingest.warc.settings import ArchiveSettings
from siteatlas.ontology.settings import FocusSettings
from siteatlas.search.settings import IndexSettings, SearchSettings
from siteatlas.section import CrawlName, File, Flag, Section
from siteatlas.storage.settings import StorageSettings
from siteatlas.text.settings import ContentSettings, KeywordSettings, TextSettings
from siteatlas.topics.settings import TopicSettings, TrainingSettings
from siteatlas.web.settings import SiteSettings


def _flattened(table: Any, prefix: str = "") -> Any:
    """TOML reads an unquoted spark.a.b as tables within tables."""
    if not isinstance(table, dict):
        return table
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = str(value).lower() if isinstance(value, bool) else value
    return flat


class SparkSettings(Section):
    """The Spark session. Under spark-submit, its own flags and profile come first."""

    master: Annotated[str, Flag("--master", "URL")] = "local[*]"
    """The cluster to run on."""
    driver_memory: Annotated[str, Flag("--driver-memory", "SIZE")] = "4g"
    """The driver's heap, which in local mode is all that Spark has."""
    small_input_rows: int = 50_000
    """A stage with less input than this runs as one task, which is quicker. 0 turns that off."""
    jars: tuple[File, ...] = ()
    """Local jars, or folders of them, to load in place of any download."""
    repository: str | None = None
    """The URL of a Maven repository to resolve jars from, in place of Maven Central."""
    conf: Annotated[dict[str, str], BeforeValidator(_flattened)] = {}  # noqa: RUF012 (pydantic copies defaults)
    """Any other Spark properties, such as { spark.sql.shuffle.partitions = 64 }."""


class PageSettings(Section):
    """Which captures the page stages read."""

    crawl: Annotated[CrawlName | None, Flag("--crawl", "NAME")] = None
    """Read this crawl alone. By default all are read, and the latest capture of a URL wins."""


class Settings(Section):
    spark: SparkSettings = SparkSettings()
    storage: StorageSettings = StorageSettings()
    sites: SiteSettings = SiteSettings()
    ingest: IngestSettings = IngestSettings()
    archives: ArchiveSettings = ArchiveSettings()
    logs: LogSettings = LogSettings()
    link_lists: LinkListSettings = LinkListSettings()
    pages: PageSettings = PageSettings()
    visits: VisitSettings = VisitSettings()
    addresses: AddressSettings = AddressSettings()
    locate: LocateSettings = LocateSettings()
    graph: GraphSettings = GraphSettings()
    rank: RankSettings = RankSettings()
    regions: RegionSettings = RegionSettings()
    aggregates: AggregateSettings = AggregateSettings()
    changes: ChangeSettings = ChangeSettings()
    text: TextSettings = TextSettings()
    content: ContentSettings = ContentSettings()
    keywords: KeywordSettings = KeywordSettings()
    topics: TopicSettings = TopicSettings()
    training: TrainingSettings = TrainingSettings()
    index: IndexSettings = IndexSettings()
    search: SearchSettings = SearchSettings()
    focus: FocusSettings = FocusSettings()
    crawler: CrawlerSettings = CrawlerSettings()
    frontier: FrontierSettings = FrontierSettings()

    def section(self, name: str) -> Section:
        section: Section = getattr(self, name)
        return section


def load_settings(file: Path | None = None, overrides: Mapping[str, Any] | None = None) -> Settings:
    """Read the settings. `overrides` has dotted keys, such as "rank.engine"."""
    values: dict[str, Any] = {}
    if file is not None:
        # A first pass anchors the file's relative paths to its own folder.
        values = _validated(_read_toml(file), file.parent).model_dump(exclude_unset=True)
    for dotted, value in (overrides or {}).items():
        section, _, key = _plain(dotted).partition(".")
        values.setdefault(section, {})[key] = value
    return _validated(values, Path())


def files_named(value: object) -> Iterator[File]:
    """Every user's file that a section names."""
    match value:
        case File():
            yield value
        case BaseModel() | dict():
            yield from files_named(list(dict(value).values()))
        case list() | tuple():
            for item in value:
                yield from files_named(item)


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UserError(f"Cannot read the settings file {file}: {error.strerror}.") from error
    except ValueError as error:
        raise UserError(f"The settings file {file} is not TOML in UTF-8: {error}.") from error
    sections = _with_plain_keys(document, file)
    return {
        name: _with_plain_keys(keys, file) if isinstance(keys, dict) else keys
        for name, keys in sections.items()
    }


def _with_plain_keys(table: dict[str, Any], file: Path) -> dict[str, Any]:
    plain: dict[str, Any] = {}
    for key, value in table.items():
        if _plain(key) in plain:
            raise UserError(f"The settings file {file} sets {_plain(key)} twice.")
        plain[_plain(key)] = value
    return plain


def _plain(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _validated(values: dict[str, Any], folder: Path) -> Settings:
    try:
        return Settings.model_validate(values, context={"folder": folder})
    except ValidationError as error:
        raise UserError(_complaint(error.errors()[0])) from error


def _complaint(problem: ErrorDetails) -> str:
    name = ".".join(str(part) for part in problem["loc"][:2])
    if problem["type"] == "extra_forbidden":
        known = [f"{section}.{key}" for section, keys in Settings() for key, _ in keys]
        close = get_close_matches(name, [*Settings.model_fields, *known], n=1)
        return f"There is no setting {name}" + (f"; did you mean {close[0]}?" if close else ".")
    reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
    reason = reason[0].lower() + reason[1:]
    if len(problem["loc"]) < 2:
        return f"The settings in [{name}] do not hold: {reason}."
    return f"The setting {name} cannot be {problem['input']!r}: {reason}."
