"""Fitting the session to the size of the work in hand."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pyspark.sql import SparkSession

# Each would add jobs to a query, and an adaptive plan forgets how its result is partitioned.
FIXED_PLANS = {"spark.sql.adaptive.enabled": "false", "spark.sql.autoBroadcastJoinThreshold": "-1"}

# On small input, shuffling and generating code take far longer than the work itself.
ONE_TASK = {
    **FIXED_PLANS,
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.maxSinglePartitionBytes": str(2**63 - 1),
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}

_ROWS_A_TEXT = 25  # A page or a labelled text is this much more work than another row.


def is_small_input(limit: int, *, texts: int, rows: int = 0) -> bool:
    """Whether `ONE_TASK` is quicker. The limit is the setting spark.small_input_rows."""
    return rows + _ROWS_A_TEXT * texts < limit


def tasks_in_whole_waves(work: int, usual_share: int, cores: int) -> int:
    """Three tasks on two cores would leave one idle for half of the time."""
    return cores * max(1, round(work / (cores * usual_share)))


def cache_bytes(spark: SparkSession) -> int:
    """How much the JVMs that are running now can cache in memory."""
    stores = spark._jsc.sc().getExecutorMemoryStatus().values().toList()
    return sum(stores.apply(at)._1() for at in range(stores.size()))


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
