"""Tables of the search index."""

from siteatlas.lake.schema import COUNT, NUMBER, TEXT, TIME, Column, Table

SEARCH_SHARDS = Table(
    "search_shards", "row", [Column("shard", COUNT, "Draft."), Column("pages", COUNT, "Draft.")]
)
