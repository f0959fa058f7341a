"""What a stage is given to work with. The runner makes one for each run of a stage."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
from pyspark import SparkFiles
from pyspark.sql import DataFrame, SparkSession

from siteatlas.config import Settings
from siteatlas.lake.frames import literal_url, read_frame
from siteatlas.lake.lake import Files, Lake
from siteatlas.lake.schema import Column, Table
from siteatlas.lake.tables import TABLES
from siteatlas.lake.writer import TableWriter
from siteatlas.pipeline import Stage
from siteatlas.storage.location import Location
from siteatlas.storage.sources import Source

Rows = DataFrame | Files
Outputs = Mapping[str, Rows | Sequence[Rows]]
"""What `build` returns, by table. A table that it leaves out gets no rows."""


@dataclass(frozen=True)
class ShippedFile:
    """A user's file that every executor has a copy of. Its name changes with its content."""

    name: str

    def path(self) -> Path:
        return Path(SparkFiles.get(self.name))


@dataclass
class Task:
    """All that needs no Spark."""

    stage: Stage
    settings: Settings
    lake: Lake
    run: str
    new_folder: Callable[[], Location]
    """Names a scratch folder that all executors reach. It is removed when the stage ends."""
    notes: dict[str, str] = field(default_factory=dict, kw_only=True)
    after_publishing: list[Callable[[], None]] = field(default_factory=list, kw_only=True)
    """Called once the tables are published, to drop what they replace outside the lake."""

    def has(self, table: str) -> bool:
        """Whether the table has any rows. It costs no Spark job."""
        return self.lake.files(table).rows > 0

    def note(self, name: str, value: object) -> None:
        """Report a fact, for the summary, the run's record and the manifests."""
        self.notes[name] = str(value)

    def last_note(self, name: str, table: str | None = None) -> str | None:
        """A note from the manifest of a table: by default, the first that this stage writes."""
        manifest = self.lake.manifest(table or self.stage.writes[0])
        return manifest.notes.get(name) if manifest else None


@dataclass
class Job(Task):
    spark: SparkSession
    is_small: bool = False
    """If so, its frames have one partition, which Spark joins and groups without a shuffle."""

    def table(self, name: str, crawl: str | None = None) -> DataFrame:
        """A table that the stage declares, empty if the lake lacks it.

        Of a table kept by crawl, only `crawl` is read, or else the one that --crawl names.
        Reading a table that the stage writes gives its last published rows.
        """
        if name not in self.stage.reads + self.stage.writes:
            raise ValueError(f"{self.stage.name} does not declare the table {name}")
        if crawl is None and "pages" in self.stage.settings:
            crawl = self.settings.pages.crawl
        if crawl is None or TABLES[name].partition != "crawl":
            return self.frame(self.lake.files(name))
        self.lake.require_crawl(crawl)
        return self.frame(self.lake.files(name, lambda file: file.partition == crawl))

    def frame(self, files: Files) -> DataFrame:
        return self._sized(read_frame(self.spark, files))

    def from_arrow(self, table: pa.Table) -> DataFrame:
        """Through Parquet, since rows handed over directly would be copied into every plan."""
        columns = [Column(field.name, field.type, "") for field in table.schema]
        writer = TableWriter(Table("scratch", "row", columns), self.new_folder())
        writer.add_all(table)
        return self.frame(writer.close())

    def checkpoint(self, frame: DataFrame) -> DataFrame:
        """Compute it now, and cut its lineage through Parquet."""
        folder = self.new_folder()
        frame.write.parquet(folder.spark_url)
        return self._sized(self.spark.read.schema(frame.schema).parquet(literal_url(folder)))

    def ship(self, file: str) -> ShippedFile:
        """Send a user's file to the executors."""
        source = Source(Location.of(file, self.settings.storage))
        with tempfile.NamedTemporaryFile(dir=self._spark_scratch(), delete=False) as copy:
            with source.open() as stream:
                shutil.copyfileobj(stream, copy)
            copy.seek(0)
            digest = hashlib.file_digest(copy, "sha256").hexdigest()[:16]
        shipped = ShippedFile(digest + "".join(Path(source.location.name).suffixes[-1:]))
        if shipped.path().exists():
            Path(copy.name).unlink()
        else:
            named = Path(copy.name).replace(Path(copy.name).with_name(shipped.name))
            self.spark.sparkContext.addFile(named.as_uri())
        return shipped

    def _sized(self, frame: DataFrame) -> DataFrame:
        return frame.coalesce(1) if self.is_small else frame

    def _spark_scratch(self) -> str:
        # Spark serves shipped files from where they lie, and clears this folder when it stops.
        return str(self.spark.sparkContext._temp_dir)
