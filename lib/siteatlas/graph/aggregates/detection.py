"""Finding the groups of sites that link densely, once portals are set aside."""

import math
from typing import NamedTuple

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from siteatlas.graph.engines.choice import engine_for
from siteatlas.graph.model import Graph
from siteatlas.job import Job

# Above the square root of all degrees, two sites would be expected to link by chance alone.
_PORTAL_FACTOR = 3
_LEAST_PORTAL_LIMIT = 50


class Detection(NamedTuple):
    portal_limit: int
    """The greatest degree of a site that is no portal."""
    graph: Graph
    """Without the portals."""
    members: DataFrame
    """The nodes that are in a group, with `group`: its member whose name sorts first."""


def detect(job: Job, graph: Graph) -> Detection:
    """In a graph whose nodes have `degree`."""
    settings = job.settings.aggregates
    limit = settings.max_degree or portal_limit(graph.edge_count)
    portals = graph.nodes.where(F.col("degree") > limit).select("id")
    edges = graph.edges.join(portals.toDF("src"), "src", "anti")
    edges = edges.join(portals.toDF("dst"), "dst", "anti").select(graph.edges.columns)
    rest = Graph(graph.nodes.where(F.col("degree") <= limit), job.checkpoint(edges))
    found = engine_for(job, rest, settings).communities(settings.resolution, settings.seed)
    together = Window.partitionBy("community")
    members = (
        rest.nodes.join(found, "id")
        .withColumns({"group": F.min("site").over(together), "size": F.count("*").over(together)})
        .where(F.col("size") >= settings.min_sites)
    )
    return Detection(limit, rest, job.checkpoint(members.drop("community", "size")))


def portal_limit(edge_count: int) -> int:
    return max(_LEAST_PORTAL_LIMIT, round(_PORTAL_FACTOR * math.sqrt(2 * edge_count)))
