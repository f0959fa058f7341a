"""Settings of the graph stages."""

from typing import Annotated, Literal

from siteatlas import jars
from siteatlas.section import Flag, Section


class GraphSettings(Section):
    """Building the site graph."""


class RankSettings(Section):
    """Ranking sites."""

    engine: Annotated[Literal["graphframes", "local"], Flag("--engine")] = "graphframes"
    """Where ranks are computed."""

    def packages(self) -> tuple[str, ...]:
        return (jars.GRAPHFRAMES,) if self.engine == "graphframes" else ()


class RegionSettings(Section):
    """Ranks within places, and links between them."""


class AggregateSettings(Section):
    """Finding aggregates of sites."""


class ChangeSettings(Section):
    """Comparing the aggregates of two crawls."""
