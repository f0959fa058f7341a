"""Tuning the Spark session to the size of a graph."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps

from pyspark.sql import DataFrame, SparkSession

from siteatlas.job import Job, Outputs
from siteatlas.lake.frames import write_frame
from siteatlas.lake.lake import Files
from siteatlas.lake.tables import TABLES

Build = Callable[[Job], Mapping[str, DataFrame]]

# Each would add jobs to a query, and an adaptive plan forgets how its result is partitioned.
FIXED_PLANS = {"spark.sql.adaptive.enabled": "false", "spark.sql.autoBroadcastJoinThreshold": "-1"}

_ONE_TASK = {
    **FIXED_PLANS,
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}
_MOST_SMALL_ROWS = 50_000
_ROWS_A_PAGE = 25


class _SmallJob(Job):
    """Its frames have one partition, which Spark joins and groups without a shuffle."""

    def frame(self, files: Files) -> DataFrame:
        return super().frame(files).coalesce(1)

    def checkpoint(self, frame: DataFrame) -> DataFrame:
        return super().checkpoint(frame).coalesce(1)


def lean_when_small(build: Build) -> Callable[[Job], Outputs]:
    """On small input, shuffling and generating code take far longer than the work itself."""

    @wraps(build)
    def sized(job: Job) -> Outputs:
        rows = {table: job.lake.files(table).rows for table in job.stage.reads}
        if sum(rows.values()) + _ROWS_A_PAGE * rows.get("pages", 0) > _MOST_SMALL_ROWS:
            return build(job)
        with configured(job.spark, _ONE_TASK):
            return {
                table: write_frame(frame, TABLES[table], job.new_folder())
                for table, frame in build(_SmallJob(**vars(job))).items()
            }

    return sized


@contextmanager
def configured(spark: SparkSession, properties: Mapping[str, str]) -> Iterator[None]:
    before = {key: str(spark.conf.get(key)) for key in properties}
    try:
        for key, value in properties.items():
            spark.conf.set(key, value)
        yield
    finally:
        for key, value in before.items():
            spark.conf.set(key, value)
