"""Estimating a model from labelled addresses and background text, and testing it."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from siteatlas.address.examples import Example
from siteatlas.address.generator import Generator
from siteatlas.address.language import Language, load_language
from siteatlas.address.model import BACKGROUND, Labelled, Model
from siteatlas.address.words import SEPARATORS

GENERATED_ADDRESSES = 10_000
HELD_OUT_SHARE = 0.1

# How an address meets the text around it.
_BEFORE = ["\n", "\n", "\n", "\n", ": ", ": ", " ", ", ", " | ", " - "]
_AFTER = ["\n", "\n", "\n", "\n", "\n", " ", " ", ", ", " | ", "; "]
_LINES_AROUND = 3


class Accuracy(NamedTuple):
    """Shares of held-out addresses, which are read amid background text."""

    tokens: float
    """Tokens that get their part."""
    cities: float
    """Addresses whose city is tagged exactly."""
    addresses: int


def generated(language: Language, count: int, seed: int) -> tuple[list[Example], list[str]]:
    """Addresses, and as many lines of background text."""
    generator = Generator(language, seed)
    addresses = [generator.address() for _ in range(count)]
    return addresses, [generator.background() for _ in range(count)]


def train(
    language: Language, addresses: Sequence[Example], background: Sequence[str], seed: int = 0
) -> tuple[Model, Accuracy]:
    """Hold out a tenth of the addresses, and learn from the rest."""
    texts = embedded(language, addresses, background, seed)
    held_out = max(round(len(texts) * HELD_OUT_SHARE), 1)
    model = Model.estimate(language.code, texts[held_out:])
    return model, accuracy(model, texts[:held_out])


def train_shipped(code: str) -> tuple[Model, Accuracy]:
    language = load_language(code)
    return train(language, *generated(language, GENERATED_ADDRESSES, seed=0))


def embedded(
    language: Language, addresses: Sequence[Example], background: Sequence[str], seed: int
) -> list[Labelled]:
    """Each address amid background lines, as symbols with their parts, in random order."""
    rng = random.Random(seed)
    texts: list[Labelled] = []
    for address in rng.sample(addresses, len(addresses)):
        before, after = ("\n".join(rng.choices(background, k=_LINES_AROUND)) for _ in range(2))
        example = address.between(
            f"\n{before}{rng.choice(_BEFORE)}", f"{rng.choice(_AFTER)}{after}"
        )
        texts.append([(token.symbol, part) for token, part in example.tokens(language)])
    return texts


def accuracy(model: Model, texts: Sequence[Labelled]) -> Accuracy:
    tokens, cities = [], []
    for text in texts:
        path = model.hmm.viterbi(model.encode(symbol for symbol, _ in text))
        pairs = [
            (part, model.states[state].part)
            for (symbol, part), state in zip(text, path, strict=True)
            if symbol not in SEPARATORS
        ]
        tokens += [wanted == found for wanted, found in pairs if wanted != BACKGROUND]
        cities.append(all((wanted == "city") == (found == "city") for wanted, found in pairs))
    return Accuracy(sum(tokens) / max(len(tokens), 1), sum(cities) / len(cities), len(texts))
