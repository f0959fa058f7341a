"""Choosing among the captures of a URL, for the stages that read pages."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

CAPTURE_KEY = ["crawl", "warc_file", "warc_offset", "url", "fetched_at"]
"""The columns that identify one row of pages or redirects."""


def latest_captures(captures: DataFrame) -> DataFrame:
    """The CAPTURE_KEY of each URL's latest capture. It reads and shuffles narrow columns alone."""
    # One fetch can be in a WARC, and again in the WAT and WET that each hold a part of it.
    record_type = F.col("record_type") if "record_type" in captures.columns else F.lit("response")
    is_whole = ~record_type.isin("metadata", "conversion")
    newest = F.max(F.struct("fetched_at", is_whole, F.struct(*CAPTURE_KEY).alias("key")))
    return captures.groupBy("url").agg(newest.alias("newest")).select("newest.key.*")


def from_latest(derived: DataFrame, captures: DataFrame) -> DataFrame:
    """Keep the rows that came from a latest capture.

    Derive small rows from the pages first, with their CAPTURE_KEY, so that no text is shuffled.
    """
    latest = latest_captures(captures).select(F.struct(*CAPTURE_KEY).alias("_latest"))
    # Compared as structs, in which a missing time equals a missing time.
    return derived.join(latest, F.struct(*CAPTURE_KEY) == F.col("_latest"), "semi")
