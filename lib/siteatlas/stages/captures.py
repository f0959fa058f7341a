"""Choosing among the captures of a URL, for the stages that read pages."""

from typing import Literal

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from siteatlas.spark.frames import url_decoded

CAPTURE_KEY = ["crawl", "warc_file", "warc_offset", "url", "fetched_at"]
"""The columns that identify one row of pages, redirects or gone_urls."""


def capture_id() -> Column:
    """Eight bytes for a capture, by which what is known of it finds its text."""
    return F.xxhash64(*CAPTURE_KEY).alias("capture")


def capture_history(
    pages: DataFrame, redirects: DataFrame | None = None, gone: DataFrame | None = None
) -> DataFrame:
    """Every fetch, in narrow columns. `status` is null for a page."""
    history = pages.select(*CAPTURE_KEY, "site", "record_type", "truncated")
    history = history.withColumn("status", F.lit(None).cast("long"))
    if redirects is not None:
        # A redirect to the same URL sets a cookie, and retires nothing.
        redirects = redirects.where(~F.col("url").eqNullSafe(F.col("target_url")))
    for other in filter(None, (redirects, gone)):
        narrow = other.select(*CAPTURE_KEY, "site", "status")
        history = history.unionByName(narrow, allowMissingColumns=True)
    return history


def superseded_captures(captures: DataFrame, want: Literal["text", "links"] = "text") -> DataFrame:
    """The ids of the captures that do not stand for their URL, chosen on narrow columns alone.

    The latest does, and so no page if the URL has since redirected or gone. A truncated page
    gives way to an earlier whole one, and an http page to a later one under https.
    """
    # Most pages are fetched once. One shuffle, sorted by a number, sets those aside.
    spellings = Window.partitionBy("spellings")
    repeated = (
        captures.withColumn("spellings", F.xxhash64(url_address("url")))
        .withColumn("fetches", F.count("*").over(spellings))
        .where(F.col("fetches") > 1)
        .withColumn("address", url_address("url"))
    )
    is_page, is_https = F.col("status").isNull(), F.col("url").startswith("https:")
    stands = _standing_key(want).eqNullSafe(F.struct(*CAPTURE_KEY))
    last_https = F.max(F.when(F.col("stands") & is_page & is_https, F.col("fetched_at")))
    has_moved = F.col("fetched_at") < last_https.over(Window.partitionBy("spellings", "address"))
    return (
        repeated.withColumn("stands", stands)
        .withColumn("has_moved", is_page & ~is_https & has_moved)
        .where(~F.col("stands") | F.col("has_moved"))
        .select(capture_id())
    )


def _standing_key(want: Literal["text", "links"]) -> Column:
    # One fetch can be in a WARC, and again in a WAT (its links) and a WET (its text).
    record_type = F.coalesce("record_type", F.lit("response"))
    has_all = ~record_type.isin("metadata", "conversion")
    has_wanted = record_type == ("conversion" if want == "text" else "metadata")
    capture = F.struct(
        "fetched_at",
        F.col("status").isNull().alias("is_page"),
        has_all,
        has_wanted,
        F.col("truncated").isNull().alias("is_whole"),
        F.struct(*CAPTURE_KEY).alias("key"),
    )
    of_url = Window.partitionBy("spellings", "url")
    newest = F.max(capture).over(of_url)
    whole = F.max(F.when(has_all & F.col("truncated").isNull(), capture)).over(of_url)
    # `whole` is no page if the URL was retired between the whole capture and the truncated one.
    return F.when(~newest["is_whole"] & whole["is_page"], whole["key"]).otherwise(newest["key"])


def from_latest(
    derived: DataFrame, captures: DataFrame, want: Literal["text", "links"] = "text"
) -> DataFrame:
    """Drop the rows that came from `superseded_captures`.

    Derive small rows from the pages first, with their CAPTURE_KEY, so that no text is shuffled.
    """
    superseded = superseded_captures(captures, want).toDF("_superseded")
    return derived.join(superseded, capture_id() == F.col("_superseded"), "anti")


def captured_links(
    pages: DataFrame, redirects: DataFrame, captures: DataFrame, target: str = "site"
) -> DataFrame:
    """For each URL's latest capture: url, site, is_page, and the URLs or other sites it backs."""

    def if_followed(to: Column, nofollow: Column) -> Column:
        # Most links stay within their site, and a graph of sites need not shuffle them.
        return F.when(~nofollow.eqNullSafe(True) & ~to.eqNullSafe(F.col("site")), to)

    # A function of whole links would make Spark read their anchors too.
    followed = F.array_compact(F.zip_with(f"links.{target}", "links.nofollow", if_followed))
    of_pages = pages.select(
        *CAPTURE_KEY, "site", F.lit(True).alias("is_page"), followed.alias("targets")
    )
    of_redirects = redirects.select(*CAPTURE_KEY, "site", F.lit(False), F.array(f"target_{target}"))
    latest = from_latest(of_pages.union(of_redirects), captures, want="links")
    return latest.select("url", "site", "is_page", F.array_compact("targets").alias("targets"))


def url_address(url: str) -> Column:
    """A URL without the differences that links to one page have: scheme, www, last slash."""
    return F.regexp_replace(url, r"^https?://(www\.)?|/$", "").alias("address")


def path_in_site() -> Column:
    """The URL from where its site ends, which for a site split by path is after a folder."""
    path = F.regexp_replace("url", "^https?://[^/]*", "")
    below_site = path.substr(F.length(F.regexp_extract("site", "/.*", 0)) + 1, F.lit(500))
    return url_decoded(below_site)


def matches(text: Column, pattern: str) -> Column:
    return F.lower(text).rlike(f"(?U){pattern}")
