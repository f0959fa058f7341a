"""Settings."""

from siteatlas.section import Section


class CrawlerSettings(Section):
    """Draft."""
