"""Tables about what pages say."""

from siteatlas.lake.schema import COUNT, NUMBER, TEXT, TIME, Column, Table

PAGE_CONTENT = Table(
    "page_content",
    "row",
    [
        Column("crawl", TEXT, "Draft."),
        Column("warc_file", TEXT, "Draft."),
        Column("warc_offset", COUNT, "Draft."),
        Column("url", TEXT, "Draft."),
        Column("fetched_at", TIME, "Draft."),
        Column("site", TEXT, "Draft."),
        Column("language", TEXT, "Draft."),
        Column("title", TEXT, "Draft."),
        Column("content", TEXT, "Draft."),
        Column("lead_image", TEXT, "Draft."),
        Column("words", COUNT, "Draft."),
    ],
)

PAGE_DUPLICATES = Table(
    "page_duplicates",
    "row",
    [
        Column("url", TEXT, "Draft."),
        Column("site", TEXT, "Draft."),
        Column("original_url", TEXT, "Draft."),
        Column("kind", TEXT, "Draft."),
        Column("similarity", NUMBER, "Draft."),
    ],
)

PAGE_KEYWORDS = Table(
    "page_keywords",
    "row",
    [
        Column("url", TEXT, "Draft."),
        Column("site", TEXT, "Draft."),
        Column("position", COUNT, "Draft."),
        Column("keyword", TEXT, "Draft."),
        Column("weight", NUMBER, "Draft."),
    ],
)

SITE_KEYWORDS = Table(
    "site_keywords",
    "row",
    [
        Column("site", TEXT, "Draft."),
        Column("position", COUNT, "Draft."),
        Column("keyword", TEXT, "Draft."),
        Column("weight", NUMBER, "Draft."),
    ],
)

PAGE_TOPICS = Table(
    "page_topics",
    "row",
    [
        Column("url", TEXT, "Draft."),
        Column("site", TEXT, "Draft."),
        Column("topic", TEXT, "Draft."),
        Column("subtopic", TEXT, "Draft."),
        Column("confidence", NUMBER, "Draft."),
    ],
)

SITE_TOPICS = Table(
    "site_topics",
    "row",
    [
        Column("site", TEXT, "Draft."),
        Column("topic", TEXT, "Draft."),
        Column("subtopic", TEXT, "Draft."),
        Column("confidence", NUMBER, "Draft."),
        Column("pages", COUNT, "Draft."),
    ],
)
