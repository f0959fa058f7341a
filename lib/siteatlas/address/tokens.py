"""Projecting words onto the small alphabet that the models read.

A symbol is a word's shape ("number", "Word"), its class in the language ("street") or what the
gazetteer knows it as ("CITY"). A word that is several things joins them: "flat+REGION" for "FL".
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from siteatlas.address.language import Language
from siteatlas.address.words import WORD, Word, split_words
from siteatlas.places.gazetteer import Entry, Kind, load_gazetteer
from siteatlas.places.names import fold, name_key, word_key

LONGEST_NAME = 6  # words
LARGE_CITY = 30_000
DOUBTFUL = "?"
"""Ends the symbol of a name that is inflected, cut short or not capitalised."""
LOWER_CASE = "_"
"""Ends the symbol of a keyword in lower case."""

# Of each list, a symbol shows the first that fits.
_TOWN_KINDS = ["CITY", "DISTRICT", "TOWN"]
_AREA_KINDS = ["CODE", "REGION", "COUNTY"]


class Reading(NamedTuple):
    """A gazetteer entry that a token may name."""

    entry: Entry
    is_main_name: bool


class Token(NamedTuple):
    start: int
    end: int
    symbol: str
    readings: tuple[Reading, ...] = ()


def tokenise(text: str, language: Language, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of text[start:end]. A name or keyword of several words is one token."""
    words = split_words(text, language, start, len(text) if end is None else end)
    tokens = []
    at = 0
    while at < len(words):
        word = words[at]
        if word.shape == WORD:
            length, meaning = _longest_phrase(words[at : at + LONGEST_NAME], language)
            at += length
            tokens.append(Token(word.start, words[at - 1].end, meaning.symbol, meaning.readings))
        else:
            at += 1
            tokens.append(Token(word.start, word.end, _shape_symbol(word)))
    return tokens


def _shape_symbol(word: Word) -> str:
    if word.shape == "postcode" and word.text.isdigit():
        is_year = len(word.text) == 4 and "1900" < word.text < "2040"
        return "year" if is_year else f"digits{len(word.text)}"
    return word.shape


class _Meaning(NamedTuple):
    symbol: str
    readings: tuple[Reading, ...]
    is_known: bool
    may_go_on: bool


def _longest_phrase(words: list[Word], language: Language) -> tuple[int, _Meaning]:
    phrase: tuple[str, ...] = (words[0].text,)
    meaning = _meaning(phrase, language)
    longest = 1, meaning
    for length, word in enumerate(words[1:], start=2):
        if not meaning.may_go_on or word.shape not in (WORD, "dash"):
            break
        if word.shape == WORD:
            phrase += (word.text,)
            meaning = _meaning(phrase, language)
            if meaning.is_known:
                longest = length, meaning
    return longest


@lru_cache(maxsize=30_000)
def _meaning(phrase: tuple[str, ...], language: Language) -> _Meaning:
    text = " ".join(phrase)
    key = name_key(text)
    classes = language.keywords.get(word_key(text), [])
    readings, may_go_on = _look_up(key, language, use_aliases=not text.islower())
    if not language.letter.search(phrase[-1]):
        # In another alphabet, it is a brand rather than a town.
        readings = tuple(r for r in readings if r.entry.kind is Kind.COUNTRY)
    may_go_on = may_go_on or key in language.key_starts
    is_doubtful = phrase[0].islower() or phrase[-1].islower()
    if not readings and not classes and not phrase[0].islower():
        is_doubtful = True
        for other_key in _other_keys(text, language):
            found, goes_on = _look_up(other_key, language, use_aliases=True)
            readings += found
            may_go_on = may_go_on or (goes_on and "-" not in text)
    if is_doubtful and text.islower():
        readings = tuple(r for r in readings if r.entry.population >= LARGE_CITY)
    kinds = _kinds(readings, text, language)
    if "CODE" in kinds and text.isascii() and len(key) == 2 and not text.isupper():
        is_doubtful = True  # "In", "Me" and "Or" are rarely states
    if classes:
        codes = ["CODE"] if "CODE" in kinds and not is_doubtful else []
        symbol = "+".join(classes + codes) + (LOWER_CASE if text.islower() else "")
    elif kinds:
        symbol = kinds[0] + DOUBTFUL if is_doubtful else "+".join(kinds)
        if "street" in language.keywords.get(word_key(phrase[-1]), []):
            symbol = "street+TOWN"
    else:
        symbol = _unknown_symbol(text, key, language)
    return _Meaning(symbol, readings, bool(classes or kinds), may_go_on)


def _look_up(key: str, language: Language, use_aliases: bool) -> tuple[tuple[Reading, ...], bool]:
    gazetteer = load_gazetteer()
    rows, may_go_on = gazetteer.name_index.search(key)
    if use_aliases and (alias := language.alias_keys.get(key)):
        rows = [max(row, ~row) for row in gazetteer.name_index.get(alias)]
    return tuple(Reading(gazetteer.entry(max(row, ~row)), row >= 0) for row in rows), may_go_on


def _other_keys(text: str, language: Language) -> Iterator[str]:
    """The keys of what the text may be a form of, or a part of: "в Твери", "Köln-Deutz"."""
    forms = [""]
    words = fold(text).replace("-", " ").split()
    if language.inflections and len(words) <= 3:
        for word in words:
            forms = [
                f"{form} {base}" for form in forms for base in [*language.base_forms(word), word]
            ]
        yield from map(name_key, forms[:-1])
    head, *rest = text.replace("/", "-").split("-")
    if rest and " " not in text and len(head) > 3 and not language.ending_class(name_key(text)):
        yield name_key(head)


def _kinds(readings: tuple[Reading, ...], text: str, language: Language) -> list[str]:
    kinds = {_kind(reading, text, language) for reading in readings}
    if "COUNTRY" in kinds:
        return ["COUNTRY"]
    towns = [kind for kind in _TOWN_KINDS if kind in kinds][:1]
    areas = [kind for kind in _AREA_KINDS if kind in kinds][:1]
    return (towns + areas) or (["ABROAD"] if "ABROAD" in kinds else [])


def _kind(reading: Reading, text: str, language: Language) -> str | None:
    entry = reading.entry
    is_short = language.spaced and len(name_key(text)) <= 3
    if entry.kind is Kind.COUNTRY:
        return "COUNTRY"
    if entry.country not in language.countries:
        is_known_town = entry.kind >= Kind.CITY and entry.population >= 5_000 and not is_short
        return "ABROAD" if is_known_town else None
    if entry.kind is Kind.REGION:
        return "CODE" if is_short else "REGION"
    if entry.kind is Kind.COUNTY:
        return "COUNTY" if language.spaced else None
    if is_short and text.isascii() and not reading.is_main_name and entry.population < 1_000_000:
        return None
    if not language.spaced and entry.kind is Kind.DISTRICT:
        return "DISTRICT" if reading.is_main_name else "TOWN"
    return "CITY" if entry.population >= LARGE_CITY or not language.spaced else "TOWN"


def _unknown_symbol(text: str, key: str, language: Language) -> str:
    if word_class := language.ending_class(key):
        return f"-{word_class}"
    if len(text) == 1:
        return "letter"
    return "word" if text.islower() else "Word"
