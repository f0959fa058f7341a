"""Settings."""

from siteatlas.section import Section


class FrontierSettings(Section):
    """Draft."""
