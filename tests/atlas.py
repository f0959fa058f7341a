"""A lake for tests, driven through the real command."""

import io
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from siteatlas.cli.main import main
from siteatlas.lake.lake import Lake
from siteatlas.lake.publish import keep_none, publishing
from siteatlas.lake.query import Database
from siteatlas.lake.tables import TABLES
from siteatlas.lake.writer import TableWriter

# Small jobs spend their time starting up, not computing.
FAST_SPARK = {
    "spark.sql.shuffle.partitions": "2",
    "spark.default.parallelism": "2",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC "
    "-XX:ReservedCodeCacheSize=512m",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.ui.retainedExecutions": "20",
    "spark.ui.retainedJobs": "50",
    "spark.ui.retainedStages": "50",
}


@dataclass
class Result:
    code: int
    out: str
    err: str


def siteatlas(*argv):
    """Run the command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        code = main([str(argument) for argument in argv])
    return Result(code, out.getvalue(), err.getvalue())


class Atlas:
    def __init__(self, path):
        self.path = path
        self.lake = Lake.open(path)

    def run(self, command, *argv):
        """Run a command that must succeed. A failure shows its traceback."""
        result = siteatlas(command, "--lake", self.path, "--verbose", *argv)
        assert result.code == 0, result.err
        return result

    def fail(self, command, *argv):
        """Run a command that must fail, and return its message."""
        result = siteatlas(command, "--lake", self.path, *argv)
        assert result.code != 0
        assert "Traceback" not in result.err
        return result.err

    def rows(self, sql, *parameters):
        return Database(self.lake).rows(sql, parameters)

    def values(self, sql, *parameters):
        """Rows as tuples, or as bare values if there is one column."""
        rows = [tuple(row.values()) for row in self.rows(sql, *parameters)]
        return [row[0] if len(row) == 1 else row for row in rows]

    def put(self, table, rows):
        """Publish these dicts as a table, in place of the stage that makes it."""
        with publishing(self.lake, "test") as publisher:
            writer = TableWriter(TABLES[table], publisher.new_folder())
            for row in rows:
                writer.add(row)
            publisher.publish(table, [writer.close()], keep=keep_none)
