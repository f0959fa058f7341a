"""From text to the terms that keywords, topics and search all count. No Spark here."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import rjieba
from Stemmer import Stemmer

# Snowball has no Ukrainian. The Russian rules take off the endings that the two share.
_STEMMERS = {"de": "german", "en": "english", "fr": "french", "ru": "russian", "uk": "russian"}
_HAN = "\u3400-\u9fff"
_RUN = re.compile(rf"([{_HAN}]+)|([^\W_{_HAN}]+)")
# An apostrophe is a letter within a Ukrainian word, and elsewhere parts two words.
_WITHIN_WORD = re.compile(r"[\u00ad\u0301]|['’ʼ](?=[яюєї])")


@dataclass(frozen=True)
class Analyser:
    stop_words: frozenset[str]
    stemmer: Stemmer | None

    def terms(self, text: str) -> list[str]:
        return self.stems(self.words(text))

    def words(self, text: str) -> list[str]:
        """In lower case and in order, without the stop words."""
        plain = unicodedata.normalize("NFKC", text).lower().replace("ё", "е")
        return [word for word in _split(_WITHIN_WORD.sub("", plain)) if word not in self.stop_words]

    def stems(self, words: Sequence[str]) -> list[str]:
        return list(self.stemmer.stemWords(words) if self.stemmer else words)


@cache
def analyser_for(language: str | None) -> Analyser:
    """By ISO 639-1 code. In an unknown language, words are split and left as they are."""
    stop_words = tomllib.loads(Path(__file__).with_name("stop_words.toml").read_text("utf-8"))
    return Analyser(
        frozenset(stop_words.get(language or "", "").split()),
        Stemmer(_STEMMERS[language]) if language in _STEMMERS else None,
    )


def is_chinese(word: str) -> bool:
    return re.fullmatch(f"[{_HAN}]+", word) is not None


def _split(text: str) -> Iterator[str]:
    for chinese, word in _RUN.findall(text):
        if chinese:
            yield from rjieba.cut(chinese)
        else:
            yield word
