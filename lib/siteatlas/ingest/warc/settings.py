"""Settings of the ingest-warc stage."""

from siteatlas.section import Section


class ArchiveSettings(Section):
    """Reading web archives."""
