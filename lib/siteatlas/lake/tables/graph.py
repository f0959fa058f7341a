"""Tables about the site graph."""

from siteatlas.lake.schema import COUNT, DOMAIN, NUMBER, SITE, TEXT, Column, Table

SITE_EDGES = Table(
    "site_edges",
    "linked pair of sites",
    [
        Column("src", TEXT, "The site that links."),
        Column("dst", TEXT, "The site linked to."),
        Column("links", COUNT, "How many links and redirects lead from one to the other."),
    ],
)

SITE_NODES = Table("site_nodes", "site that was crawled or linked to", [SITE, DOMAIN])

SITE_RANKS = Table(
    "site_ranks",
    "site",
    [
        SITE,
        Column("pagerank", NUMBER, "PageRank. The column sums to 1."),
        Column("in_degree", COUNT, "Sites that link to it."),
        Column("out_degree", COUNT, "Sites that it links to."),
    ],
)
