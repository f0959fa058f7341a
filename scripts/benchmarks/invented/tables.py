"""Filling a lake with rows that no stage made."""

from collections.abc import Iterable

import pyarrow as pa

from siteatlas.lake.lake import Lake
from siteatlas.lake.publish import keep_none, publishing
from siteatlas.lake.tables import TABLES
from siteatlas.lake.writer import TableWriter


def write_table(lake: Lake, name: str, parts: Iterable[pa.Table | pa.RecordBatchReader]) -> None:
    """A file for each part. The columns that a part lacks are null."""
    table, files = TABLES[name], []
    with publishing(lake, "benchmark") as publisher:
        for part in parts:
            writer = TableWriter(table, publisher.new_folder())
            for batch in part.to_batches() if isinstance(part, pa.Table) else part:
                nulls = {field.name: pa.nulls(len(batch), field.type) for field in table.schema}
                writer.add_all(pa.table(nulls | {key: batch[key] for key in batch.schema.names}))
            files.append(writer.close())
        publisher.publish(name, files, keep=keep_none)
