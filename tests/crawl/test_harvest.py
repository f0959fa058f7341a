"""Focused crawls of Wikispeedia, scored against its categories."""

import pytest

from scripts.benchmarks import harvest
from siteatlas.ontology.reading import read_ontology
from siteatlas.text.analyser import analyser_for


@pytest.fixture(scope="module")
def wiki(shared_data):
    with harvest.served(shared_data / "graphs/wikispeedia") as served:
        yield served


@pytest.mark.parametrize("topic", harvest.TOPICS, ids=lambda topic: topic.category)
def test_no_ontology_names_a_target(wiki, topic):
    terms = analyser_for("en").terms
    labels = read_ontology(str(topic.ontology)).labels.values()
    named = {tuple(terms(label)) for of_entity in labels for label in of_entity}
    targets = wiki.targets(topic)
    assert len(targets) > 50
    assert [name for name in targets if tuple(terms(harvest.title_of(name))) in named] == []
