"""Each segment votes for a place, and enough votes label the site."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from siteatlas.geo.visits.histograms import WHOLE_PERIOD
from siteatlas.geo.visits.settings import VisitSettings

# A burst of a day or two can straddle this many segments.
_BURST_SEGMENTS = 2


def with_votes(histograms: DataFrame, settings: VisitSettings) -> DataFrame:
    """Add `voted`: at each level, one place at most wins a segment."""
    if settings.method == "classic":
        local_score = F.col("normalised")
    else:
        histograms = _with_steady_excess(histograms, settings.wilson_z)
        local_score = _excess_score(settings)
    country_score = F.when(F.col("share") >= settings.min_country_share, F.col("share"))
    score = F.when(F.col("level") == "country", country_score).otherwise(local_score)
    ballot = Window.partitionBy("site", "level", "segment").orderBy(
        F.desc_nulls_last("score"), F.desc("visitors"), "geoname_id"
    )
    wins = F.col("score").isNotNull() & (F.row_number().over(ballot) == 1)
    return histograms.withColumn("score", score).withColumn("voted", wins & _is_segment())


def visit_labels(voted: DataFrame, segments: int, settings: VisitSettings) -> DataFrame:
    """The finest place that wins enough of a site's segments."""
    place = Window.partitionBy("site", "geoname_id")
    fineness = F.array_position(F.lit(["city", "region", "country"]), F.col("level"))
    best = Window.partitionBy("site").orderBy(
        fineness, F.desc("votes"), F.desc("visitors"), "geoname_id"
    )
    is_elected = F.col("vote_share") >= settings.min_vote_share
    return (
        voted.withColumn("votes", F.count_if("voted").over(place))
        .withColumns({"segments": F.lit(segments), "vote_share": F.col("votes") / segments})
        .where(~_is_segment() & is_elected & (F.col("total") >= settings.min_visitors))
        .withColumn("rank", F.row_number().over(best))
        .where(F.col("rank") == 1)
        .withColumns({"visitors": F.col("total"), "confidence": _confidence(settings)})
    )


def _excess_score(settings: VisitSettings) -> Column:
    excess = _excess(_wilson_bound(F.col("share"), F.col("total"), settings.wilson_z))
    qualifies = excess >= settings.min_excess
    if settings.pool_segments:
        # A dozen visitors cannot prove an excess over a capital that has half of everyone's.
        # They can bear out one that the other segments prove together.
        agrees = _excess(F.col("share")) >= settings.min_excess
        qualifies |= agrees & (F.col("steady_excess") >= settings.min_excess)
    return F.when(qualifies, excess)


def _with_steady_excess(histograms: DataFrame, z: float) -> DataFrame:
    """Add the place's excess over the period without the site's busiest segments."""
    site = Window.partitionBy("site", "level")
    by_size = site.orderBy(_is_segment().desc(), F.desc("total"), "segment")
    is_calm = _is_segment() & (F.dense_rank().over(by_size) > _BURST_SEGMENTS)

    def summed(condition: Column) -> Column:
        return F.sum(F.when(condition, F.col("visitors")))

    calm = summed(F.col("is_calm"))
    share = calm.over(Window.partitionBy("site", "level", "geoname_id")) / calm.over(site)
    # Someone who comes in several segments is still one witness.
    witnesses = calm.over(site) * summed(~_is_segment()).over(site)
    witnesses /= summed(_is_segment()).over(site)
    return (
        histograms.withColumn("is_calm", is_calm)
        .withColumns({"calm_share": share, "witnesses": witnesses})
        .withColumn(
            "steady_excess", _excess(_wilson_bound(F.col("calm_share"), F.col("witnesses"), z))
        )
    )


def _wilson_bound(share: Column, count: Column, z: float) -> Column:
    """The lower end of the Wilson score interval."""
    spread = z * F.sqrt(share * (1 - share) / count + z**2 / (4 * count * count))
    return (share + z**2 / (2 * count) - spread) / (1 + z**2 / count)


def _excess(share: Column) -> Column:
    """The part of the audience that is there for the place: null where all are from it anyway."""
    return F.try_divide(share - F.col("baseline"), 1 - F.col("baseline"))


def _confidence(settings: VisitSettings) -> Column:
    odds = F.col("votes") ** 2
    return odds / (1 + odds)


def _is_segment() -> Column:
    return F.col("segment") != WHOLE_PERIOD
