"""Running a stage: skip it if nothing changed, or else build its tables and publish them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import chain

from pyspark.sql import DataFrame, SparkSession

from siteatlas.config import Settings
from siteatlas.errors import UserError
from siteatlas.fingerprints import fingerprints, settings_json
from siteatlas.ingest import accounting
from siteatlas.ingest.job import IngestJob
from siteatlas.job import Job, Outputs, Task
from siteatlas.lake.frames import write_frame
from siteatlas.lake.lake import Files, Lake
from siteatlas.lake.ledger import LEDGER, roll_back
from siteatlas.lake.publish import Publisher, keep_all, keep_none, publishing
from siteatlas.lake.run_record import RunRecord
from siteatlas.lake.tables import TABLES
from siteatlas.pipeline import Stage, writers_of
from siteatlas.spark.failures import first_cause, in_plain_words
from siteatlas.spark.tuning import ONE_TASK, configured, is_small_input
from siteatlas.storage.sources import Source

Staged = dict[str, list[Files]]

_CRAWL_NOTE = "crawl"


@dataclass
class Runner:
    lake: Lake
    settings: Settings
    spark: Callable[[], SparkSession]
    """Called only when there is work, so that a skipped stage starts no JVM."""
    force: bool = False
    progress: Callable[[Stage, SparkSession], AbstractContextManager[object]] = lambda *_: (
        nullcontext()
    )

    def run_all(
        self, stages: Sequence[Stage], sources: Mapping[str, Sequence[Source]]
    ) -> Iterator[RunRecord]:
        """Run each stage that has input. `sources` is keyed by the name of an ingest stage."""
        for stage in stages:
            if stage.name in sources or (not stage.source and self.has_input(stage)):
                yield self.run(stage, sources.get(stage.name, ()), optional=True)

    def run(
        self, stage: Stage, sources: Sequence[Source] = (), optional: bool = False
    ) -> RunRecord:
        """An optional stage is skipped, and does not fail, if its settings lack something."""
        lack = next(filter(None, (self.settings.section(s).lacks() for s in stage.settings)), None)
        if lack and not optional:
            raise UserError(f"{stage.name} cannot run, as {lack}.")
        for tables in stage.requirements:
            self.lake.require_one_of(tables)
        with publishing(self.lake, stage.name) as publisher:
            record = RunRecord(stage.name, publisher.run, settings_json(stage, self.settings))
            try:
                with in_plain_words():
                    if lack:
                        record.status, record.error = "skipped", lack
                    elif stage.source:
                        self._ingest(stage, sources, publisher, record)
                    else:
                        self._derive(stage, publisher, record)
            except Exception as error:
                record.status, record.error = "failed", first_cause(error)
                with suppress(OSError, UserError):  # What stopped the stage may stop this too.
                    record.save(publisher)
                raise
            record.save(publisher)
        return record

    def has_input(self, stage: Stage) -> bool:
        return stage.can_run_with(self.lake.manifests())

    def _derive(self, stage: Stage, publisher: Publisher, record: RunRecord) -> None:
        inputs = fingerprints(stage, self.lake, self.settings)
        published = [self.lake.manifest(table) for table in stage.writes]
        if not self.force and all(old and old.fingerprints == inputs for old in published):
            record.status = "unchanged"
            publisher.tidy(stage.writes)
            return
        crawl = self.settings.pages.crawl if "pages" in stage.settings else None
        if crawl:
            self._require_made_from(crawl, stage)
        task = Task(stage, self.settings, self.lake, record.run, publisher.new_folder)
        task.notes = {_CRAWL_NOTE: crawl} if crawl else {}
        staged = _build_without_spark(task)
        if staged is None:
            job = Job(**vars(task), spark=self.spark(), is_small=self._is_small(stage))
            with configured(job.spark, ONE_TASK if job.is_small else {}):
                staged = self._build(job)
        record.rows, record.notes = _rows(staged), task.notes
        for table, files in staged.items():
            publisher.publish(table, files, keep=keep_none, fingerprints=inputs, notes=task.notes)
        for action in task.after_publishing:
            action()

    def _require_made_from(self, crawl: str, stage: Stage) -> None:
        """A stage cannot pick one crawl out of a table that was derived from others."""
        self.lake.require_crawl(crawl)
        if self.lake.crawls() == [crawl]:
            return
        for table in chain(*stage.requirements):
            manifest, maker = self.lake.manifest(table), writers_of(table)[0]
            if manifest and "pages" in maker.settings and manifest.notes.get(_CRAWL_NOTE) != crawl:
                raise UserError(
                    f"The table {table} was not made from the crawl {crawl} alone; "
                    f"run `siteatlas {maker.name} --crawl {crawl}` first."
                )

    def _is_small(self, stage: Stage) -> bool:
        rows = {table: self.lake.files(table).rows for table in stage.reads}
        pages = max(rows.get("pages", 0), rows.get("page_content", 0))
        limit = self.settings.spark.small_input_rows
        return is_small_input(limit, texts=pages, rows=sum(rows.values()))

    def _ingest(
        self, stage: Stage, sources: Sequence[Source], publisher: Publisher, record: RunRecord
    ) -> None:
        inputs = fingerprints(stage, self.lake, self.settings)
        roll_back(publisher, stage)
        crawl = self.settings.ingest.crawl if "ingest" in stage.settings else None
        before = accounting.read_before(self.lake, stage, crawl)
        fresh = sources if self.force else accounting.new_or_changed(sources, before)
        if not fresh:
            record.status = "unchanged"
            record.notes = self._unapplied_settings(stage, inputs) if sources else {}
            publisher.tidy(stage.writes)
            return
        job = IngestJob(
            *(stage, self.settings, self.lake, record.run, publisher.new_folder, self.spark()),
            sources=fresh,
            ledger=before,
            crawl=crawl,
        )
        staged = self._build(job)
        record.rows = _rows(staged)
        whole = accounting.total(
            account for files in staged[LEDGER] for account in accounting.accounts(files)
        )
        skipped = {f"skipped, {reason}": f"{n:,}" for reason, n in whole.skipped.most_common()}
        record.notes = {"records": f"{whole.records:,}", **skipped, **job.notes}
        accounting.refuse_if_mostly_rejected(whole, staged["rejects"], self.settings.ingest)
        # The ledger goes last: until it does, the next run takes all this back.
        for table in sorted(staged, key=lambda table: table == LEDGER):
            publisher.publish(
                table, staged[table], keep=keep_all, fingerprints=inputs, notes=job.notes
            )

    def _unapplied_settings(self, stage: Stage, inputs: Mapping[str, str]) -> dict[str, str]:
        last = self.lake.manifest(stage.writes[0])
        if last is None or last.fingerprints.get("settings") in (None, inputs["settings"]):
            return {}
        return {"settings": "apply to new input alone; `siteatlas forget` the old to read it again"}

    def _build(self, job: Job) -> Staged:
        job.spark.sparkContext.setJobGroup(job.stage.name, job.stage.summary)  # For Spark's UI.
        with self.progress(job.stage, job.spark):
            try:
                outputs: Outputs = import_module(job.stage.module).build(job)
                return {table: _stage(job, table, outputs) for table in job.stage.writes}
            finally:
                job.spark.catalog.clearCache()


def _build_without_spark(task: Task) -> Staged | None:
    shortcut = getattr(import_module(task.stage.module), "build_without_spark", None)
    built: Mapping[str, Files] | None = shortcut and shortcut(task)
    return (
        None if built is None else {t: [built[t]] if t in built else [] for t in task.stage.writes}
    )


def _rows(staged: Staged) -> dict[str, int]:
    return {table: sum(part.rows for part in parts) for table, parts in staged.items()}


def _stage(job: Job, table: str, outputs: Outputs) -> list[Files]:
    output = outputs.get(table, ())
    parts = [output] if isinstance(output, DataFrame | Files) else output
    return [
        part if isinstance(part, Files) else write_frame(part, TABLES[table], job.new_folder())
        for part in parts
    ]
