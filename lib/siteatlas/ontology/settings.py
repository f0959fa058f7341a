"""Settings."""

from siteatlas.section import Section


class FocusSettings(Section):
    """Draft."""
