"""Settings of the visits stage."""

from datetime import date
from typing import Annotated

from siteatlas.section import Flag, Section


class VisitSettings(Section):
    """Labelling sites by their visitors."""

    first_day: Annotated[date | None, Flag("--from", "DATE")] = None
    """The first day of the period."""
    last_day: Annotated[date | None, Flag("--to", "DATE")] = None
    """The last day of the period. By default, that of the newest hit."""
