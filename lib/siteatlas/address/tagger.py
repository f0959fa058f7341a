"""Finding the addresses in a text, and their parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from siteatlas.address.language import Language, load_language
from siteatlas.address.model import BACKGROUND, Model, State
from siteatlas.address.tokens import Reading, Token, tokenise
from siteatlas.address.words import SEPARATORS

# The model reads this many tokens around each mark of an address, and no other text.
REACH = 14
_MARKS = ("street", "box", "city", "postcode", "digits", "house", "DISTRICT", "CODE", "REGION")
_PASSAGE_MARGIN = 30
_LONGEST_STRETCH = 5_000


@dataclass(frozen=True)
class Tagged:
    """Tokens that form one address, each with its part."""

    text: str
    """The whole text, into which the tokens point."""
    language: Language
    tokens: list[tuple[Token, str]]
    score: float | None

    @property
    def start(self) -> int:
        return self.tokens[0][0].start

    @property
    def end(self) -> int:
        return self.tokens[-1][0].end

    @property
    def quote(self) -> str:
        return self.text[self.start : self.end]

    @cached_property
    def parts(self) -> list[tuple[str, str]]:
        """The name and the text of each part, in order."""
        parts = []
        for part, run in groupby(self.tokens, key=lambda pair: pair[1]):
            tokens = [token for token, _ in run]
            parts.append((part, " ".join(self.text[tokens[0].start : tokens[-1].end].split())))
        return parts

    def of(self, *parts: str) -> list[Token]:
        return [token for token, part in self.tokens if part in parts]

    def readings(self, *parts: str) -> list[Reading]:
        return [reading for token in self.of(*parts) for reading in token.readings]

    @cached_property
    def postcode(self) -> str | None:
        codes = (self.text[token.start : token.end] for token in self.of("postcode"))
        return next((code for code in codes if len(code) > 2 and not code.isalpha()), None)


def tag(text: str, model: Model) -> Iterator[Tagged]:
    """Everything that the model takes for an address, in the order of the text."""
    language = load_language(model.language)
    for passage in language.passages.finditer(text):
        if len(passage[0]) > 3:
            start, end = max(passage.start() - _PASSAGE_MARGIN, 0), passage.end() + _PASSAGE_MARGIN
            for stretch in _stretches(tokenise(text, language, start, end), language):
                yield from _addresses(text, stretch, model)


def _stretches(tokens: list[Token], language: Language) -> Iterator[list[Token]]:
    start = end = 0
    for at, token in enumerate(tokens):
        if not any(mark in token.symbol for mark in _MARKS):
            continue
        if at - REACH > end or end - start > _LONGEST_STRETCH:
            yield tokens[start:end]
            start = max(at - REACH, end)
        end = at + REACH
    yield tokens[start:end]


def _addresses(text: str, tokens: list[Token], model: Model) -> Iterator[Tagged]:
    if not tokens:
        return
    symbols = model.encode(token.symbol for token in tokens)
    states = [model.states[number] for number in model.hmm.viterbi(symbols)]
    spans = list(_spans(states))
    scores = model.scores(symbols) if spans else []
    for span in spans:
        kept = [at for at in span if tokens[at].symbol not in SEPARATORS]
        anchors = [at for at in kept if states[at].part == "city"] or kept
        if kept:
            labelled = [(tokens[at], states[at].part) for at in kept]
            score = max(scores[at] for at in anchors)
            yield Tagged(text, load_language(model.language), labelled, score)


def _spans(states: list[State]) -> Iterator[range]:
    """Runs of address states. A step back to before the city starts the next address."""
    start = None
    for at, state in enumerate([*states, State(BACKGROUND, "break", False)]):
        starts_again = at > 0 and states[at - 1].after_city and not state.after_city
        if start is not None and (state.part == BACKGROUND or starts_again):
            yield range(start, at)
            start = None
        if start is None and state.part != BACKGROUND:
            start = at
