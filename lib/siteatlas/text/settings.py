"""Settings."""

from siteatlas.section import Section


class TextSettings(Section):
    """Draft."""


class ContentSettings(Section):
    """Draft."""


class KeywordSettings(Section):
    """Draft."""
