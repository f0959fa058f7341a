"""Tables made from access logs."""

from siteatlas.lake.schema import (
    BOOLEAN,
    COUNT,
    DAY,
    INTEGER,
    NUMBER,
    PLACE,
    SITE,
    TEXT,
    TIME,
    Column,
    Table,
)

HITS = Table(
    "hits",
    "log line",
    [
        Column("day", DAY, "The day of the request, in UTC."),
        SITE,
        Column("time", TIME, "When the request came."),
        Column("visitor", TEXT, "A keyed hash of the client. No IP address is stored."),
        Column("is_bot", BOOLEAN, "Whether the user agent is a robot's."),
        Column("status", INTEGER, "The HTTP status."),
        Column("path", TEXT, "The path that was asked for."),
        *PLACE,
    ],
    partition="day",
)

VISIT_HISTOGRAMS = Table(
    "visit_histograms",
    "site, segment and place",
    [
        SITE,
        Column("segment", INTEGER, "The segment of the period, from 0."),
        Column("segment_start", DAY, "The segment's first day."),
        *PLACE,
        Column("visitors", COUNT, "Distinct human visitors from the place."),
        Column("share", NUMBER, "Their share of the site's visitors in the segment."),
        Column("baseline", NUMBER, "The share that the place has over all sites."),
        Column("normalised", NUMBER, "share / baseline."),
        Column("voted", BOOLEAN, "Whether the segment's vote at this level went to the place."),
    ],
)

VISIT_LABELS = Table(
    "visit_labels",
    "site that its visitors label",
    [
        SITE,
        *PLACE,
        Column("confidence", NUMBER, "How sure the label is, from 0 to 1."),
        Column("votes", INTEGER, "Segments that voted for the place."),
        Column("segments", INTEGER, "Segments in the period."),
        Column("vote_share", NUMBER, "votes / segments."),
        Column("visitors", COUNT, "The site's distinct human visitors in the period."),
        Column("share", NUMBER, "The share of them that came from the place."),
    ],
)
