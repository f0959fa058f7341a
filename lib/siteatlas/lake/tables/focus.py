"""Tables that steer a crawl."""

from siteatlas.lake.schema import COUNT, NUMBER, TEXT, TIME, Column, Table

PAGE_RELEVANCE = Table(
    "page_relevance",
    "row",
    [
        Column("url", TEXT, "Draft."),
        Column("site", TEXT, "Draft."),
        Column("score", NUMBER, "Draft."),
    ],
)

FRONTIER = Table(
    "frontier",
    "row",
    [
        Column("url", TEXT, "Draft."),
        Column("site", TEXT, "Draft."),
        Column("shard", COUNT, "Draft."),
        Column("score", NUMBER, "Draft."),
    ],
)
