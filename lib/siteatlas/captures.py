"""Choosing among the captures of a URL, for the stages that read pages."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

CAPTURE_KEY = ["crawl", "warc_file", "warc_offset", "url"]
"""The columns that identify one row of pages or redirects."""


def latest_captures(captures: DataFrame) -> DataFrame:
    """The CAPTURE_KEY of each URL's latest capture. It reads and shuffles narrow columns alone."""
    newest = F.max(F.struct("fetched_at", *CAPTURE_KEY))
    return captures.groupBy("url").agg(newest.alias("newest")).select("newest.*").drop("fetched_at")


def from_latest(derived: DataFrame, captures: DataFrame) -> DataFrame:
    """Keep the rows that came from a latest capture.

    Derive small rows from the pages first, with their CAPTURE_KEY, so that no text is shuffled.
    """
    return derived.join(latest_captures(captures), CAPTURE_KEY, "semi")
