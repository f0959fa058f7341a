"""Settings of the ingest-logs stage."""

from typing import Annotated

from siteatlas.section import File, Flag, Section


class LogSettings(Section):
    """Reading access logs."""

    geoip: Annotated[File | None, Flag("--geoip", "FILE")] = None
    """A city database in MaxMind's format. Without one, hits have no place."""
    site: Annotated[str | None, Flag("--site", "HOST")] = None
    """The site of logs that name no host."""
