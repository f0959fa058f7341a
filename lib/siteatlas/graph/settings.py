"""Settings of the graph stages."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from siteatlas import jars
from siteatlas.graph.engines.iteration import Stop
from siteatlas.section import CrawlName, File, Flag, Section

EngineName = Annotated[Literal["graphframes", "local", "auto"], Flag("--engine")]
Share = Annotated[float, Field(gt=0, lt=1)]


class GraphSettings(Section):
    """Building the site graph."""

    domain_links: Annotated[bool, Flag("--domain-links")] = True
    """Count links between two sites of one domain. They count unless this is turned off."""


class EngineSettings(Section):
    """What the stages that run graph algorithms have in common."""

    engine: EngineName = "auto"
    """Where the algorithms run: across the cluster (graphframes), in the driver's memory (local),
    or there whenever the graph fits (auto)."""
    local_limit: PositiveInt = 20_000_000
    """The most nodes, and the most edges, that one process may hold."""
    tolerance: PositiveFloat = 1e-5
    """Scores have converged when a round changes them by less than this in all (L1)."""
    max_iterations: PositiveInt = 300
    """Stop after this many rounds, and report that the scores have not converged."""


class WalkSettings(EngineSettings):
    """What the stages that run PageRank have in common."""

    damping: Share = 0.85
    """The chance that the random surfer follows a link, and does not jump."""


class RankSettings(WalkSettings):
    """Ranking sites."""

    engine: EngineName = "graphframes"
    """Where the algorithms run: across the cluster (graphframes), in the driver's memory (local),
    or there whenever the graph fits (auto)."""
    iterations: Annotated[PositiveInt | None, Flag("--iterations", "N")] = None
    """Run exactly this many rounds, and not to the tolerance."""
    weighted: Annotated[bool, Flag("--weighted")] = False
    """Also compute PageRank with edges weighted by their numbers of links."""
    trusted: Annotated[File | None, Flag("--trusted", "FILE")] = None
    """Also compute TrustRank, from this file of trusted sites, one a line."""
    page_ranks: Annotated[bool, Flag("--page-ranks")] = False
    """Also compute the PageRank of every page."""

    @property
    def stop(self) -> Stop:
        rounds = self.iterations or self.max_iterations
        return Stop(self.tolerance, rounds, early=self.iterations is None)

    def packages(self) -> tuple[str, ...]:
        return (jars.GRAPHFRAMES,) if self.engine == "graphframes" else ()


class RegionSettings(WalkSettings):
    """Ranks within places, and links between them."""

    max_places: PositiveInt = 100
    """How many cities, regions and countries, each, get a ranking: those with the most sites."""
    min_rank: Share = 1e-5
    """A site from elsewhere is listed in a place's ranking if its rank there reaches this."""


class AggregateSettings(EngineSettings):
    """Finding aggregates of sites."""

    tolerance: PositiveFloat = 1e-6
    """HITS has converged when a round changes the authorities by less than this in all (L1)."""
    min_links: Annotated[PositiveInt, Flag("--min-links", "N")] = 1
    """Leave out edges that stand for fewer links than this."""
    min_degree: Annotated[NonNegativeInt, Flag("--min-degree", "N")] = 0
    """Leave out sites with fewer edges than this, in and out together."""
    max_degree: Annotated[PositiveInt | None, Flag("--max-degree", "N")] = None
    """Set aside as portals the sites with more edges than this. By default, three times the
    square root of all sites' degrees together, and at least 50. It is lower for a site
    with no link out."""
    keywords: Annotated[tuple[str, ...], Flag("--keyword", "WORD")] = ()
    """Keep only the sites whose pages hold every such word."""
    regions: Annotated[tuple[str, ...], Flag("--region", "PLACE")] = ()
    """Keep only the sites placed in one such city, region or country (by its two-letter code)."""
    resolution: Annotated[PositiveFloat, Flag("--resolution", "X")] = 1.0
    """Above 1 gives more and smaller aggregates; below 1, fewer and larger ones."""
    min_sites: Annotated[int, Field(ge=2), Flag("--min-sites", "N")] = 3
    """A smaller group of sites is no aggregate."""
    seed: Annotated[int, Field(ge=0, lt=2**31), Flag("--seed", "N")] = 0
    """Seeds the search for aggregates. The same seed gives the same result."""
    min_overlap: Share = 0.5
    """An aggregate continues an earlier one if they share this part of the smaller one's sites."""


class ChangeSettings(Section):
    """Comparing the aggregates of two crawls."""

    before: Annotated[CrawlName | None, Flag("--before", "CRAWL")] = None
    """The earlier crawl. By default, the one whose name sorts just before the later one's."""
    after: Annotated[CrawlName | None, Flag("--after", "CRAWL")] = None
    """The later crawl. By default, the one whose name sorts last."""
    stable_within: Share = 0.1
    """An aggregate whose size changes by no more than this share is stable."""
