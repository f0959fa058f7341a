"""Settings."""

from siteatlas.section import Section


class TopicSettings(Section):
    """Draft."""
