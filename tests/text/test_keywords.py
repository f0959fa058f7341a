import math

import pytest

from siteatlas.text.keywords import frequent_words, tf_idf


def test_a_title_counts_thrice_and_numbers_not_at_all():
    assert frequent_words("Hives", "Honey of 2024, honey x", "en") == [
        ("hive", "hives", 3),
        ("honey", "honey", 2),
    ]
    assert frequent_words(None, None, None) == []


def test_rare_terms_outweigh_common_ones(spark):
    uses = [("a", "bee", 2), ("a", "welcome", 9), ("b", "welcome", 1), ("c", "welcome", 1)]
    terms = spark.createDataFrame(uses, "site string, term string, uses long")
    vectors = tf_idf(terms.withColumn("word", terms.term))
    bee, welcome = (1 + math.log(2)) * math.log(4), (1 + math.log(9)) * math.log(4 / 3)
    length = math.hypot(bee, welcome)
    found = dict(vectors.where("site = 'a'").select("term", "weight").collect())
    assert found == pytest.approx({"bee": bee / length, "welcome": welcome / length})
