"""Settings of the ingest-links stage."""

from siteatlas.section import Section


class LinkListSettings(Section):
    """Reading link lists."""
