"""Settings."""

from siteatlas.section import Section


class IndexSettings(Section):
    """Draft."""


class SearchSettings(Section):
    """Draft."""
