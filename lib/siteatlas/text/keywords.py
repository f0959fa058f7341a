"""The words that set a site apart, by TF-IDF. Text is analysed where it is read."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from siteatlas.captures import CAPTURE_KEY, from_latest
from siteatlas.text.analyser import analyser_for, is_chinese

_CHARACTERS_A_PAGE = 20_000
_WORDS_A_PAGE = 100
_TERMS_A_SITE = 50
_TITLE_WEIGHT = 3
_WORD_LENGTHS = range(2, 41)
_COUNTS = "array<struct<term: string, word: string, uses: long>>"


class WordCount(NamedTuple):
    term: str
    word: str
    uses: int


def frequent_words(title: str | None, text: str | None, language: str | None) -> list[WordCount]:
    analyser = analyser_for(language)
    words = analyser.words(title or "") * _TITLE_WEIGHT + analyser.words(text or "")
    counts = Counter(word for word in words if len(word) in _WORD_LENGTHS and word.isalpha())
    frequent = dict(counts.most_common(_WORDS_A_PAGE))
    return list(map(WordCount, map(analyser.stem, frequent), frequent, frequent.values()))


def site_terms(pages: DataFrame) -> DataFrame:
    """site, term, uses, and word: the term as one of the site's pages most often spells it."""
    start = F.substring("text", 1, _CHARACTERS_A_PAGE)
    counts = F.udf(frequent_words, _COUNTS, useArrow=True)("title", start, "language")
    counted = from_latest(pages.select(*CAPTURE_KEY, "site", counts.alias("counts")), pages)
    spelling = F.min_by("word", F.struct(-F.col("uses"), "word"))
    return (
        counted.select("site", F.inline("counts"))
        .groupBy("site", "term")
        .agg(F.sum("uses").alias("uses"), spelling.alias("word"))
    )


def tf_idf(terms: DataFrame, min_sites: int = 1) -> DataFrame:
    """site, term, word and weight of each site's best terms, as a vector of length 1.

    A term that fewer than `min_sites` use is left out.
    """
    site_count = terms.select("site").distinct().count()
    spread = terms.groupBy("term").agg(F.count("*").alias("sites"))
    weight = (1 + F.log("uses")) * F.log((site_count + 1) / F.col("sites"))
    weighed = terms.join(spread.where(F.col("sites") >= min_sites), "term")
    best = heaviest(weighed.withColumn("weight", weight), "site", _TERMS_A_SITE)
    return best.select("site", "term", "word", "weight")


def heaviest(terms: DataFrame, owner: str, count: int) -> DataFrame:
    """Each owner's heaviest terms, with their position, scaled to a vector of length 1."""
    in_order = Window.partitionBy(owner).orderBy(F.desc("weight"), "term")
    whole = in_order.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
    best = terms.withColumn("position", F.row_number().over(in_order))
    length = F.sqrt(F.sum(F.col("weight") ** 2).over(whole))
    return best.where(F.col("position") <= count).withColumn("weight", F.col("weight") / length)


def sites_that_mention(pages: DataFrame, keywords: Sequence[str]) -> DataFrame:
    """The sites that have each keyword on some page, in any of its forms."""

    def on_page(text: str, language: str | None) -> list[str]:
        analyser = analyser_for(language)
        present = set(analyser.terms(text))
        wanted = {keyword: set(analyser.terms(keyword)) for keyword in keywords}
        return [
            keyword
            for keyword, terms in wanted.items()
            # A Chinese word is often part of a longer one: 大学 of 北京大学.
            if (terms and terms <= present) or (is_chinese(keyword) and keyword in text)
        ]

    text = F.concat_ws("\n", "title", "text")
    found = F.udf(on_page, "array<string>", useArrow=True)(text, "language")
    latest = from_latest(pages.select(*CAPTURE_KEY, "site", found.alias("found")), pages)
    mentions = latest.select("site", F.explode("found")).distinct().groupBy("site").count()
    return mentions.where(F.col("count") == len(set(keywords))).select("site")
