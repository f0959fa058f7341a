"""Settings of the analyser, and of the content and keywords stages."""

from typing import Annotated

from pydantic import Field

from siteatlas.section import File, Flag, Section


class TextSettings(Section):
    """Cutting text into words, for keywords, topics and search alike."""

    dictionaries: Annotated[tuple[File, ...], Flag("--dictionary", "FILE")] = ()
    """Chinese words to keep whole, one on each line, as in jieba's user dictionaries."""


class ContentSettings(Section):
    """Finding main content and duplicates."""

    min_similarity: float = Field(default=0.8, ge=0.7, le=1)
    """The share of word triples that a near duplicate has in common with its original."""

    template_sites: int = Field(default=200_000, ge=0)
    """Lines repeated across a site are dropped for this many sites, the largest first."""


class KeywordSettings(Section):
    """Keywords of pages and sites."""

    per_page: int = Field(default=10, ge=1, le=100)
    """How many keywords a page gets."""

    per_site: int = Field(default=20, ge=1)
    """How many keywords a site gets."""
