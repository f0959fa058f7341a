"""Tables that say where sites are."""

import pyarrow as pa

from siteatlas.lake.schema import DOMAIN, NUMBER, PLACE, SITE, TEXT, Column, Table

_CONFIDENCE = Column("confidence", NUMBER, "The chance that the place is right.")
_EVIDENCE = Column("evidence", TEXT, "What counted, in words.")

ADDRESSES = Table(
    "addresses",
    "address found",
    [
        SITE,
        Column("url", TEXT, "The page that it stands on."),
        Column("quote", TEXT, "The address as the page writes it."),
        Column(
            "parts",
            pa.list_(pa.struct([("part", TEXT), ("text", TEXT)])),
            "The tagged pieces of the quote, in order.",
        ),
        *PLACE,
        Column("phone", TEXT, "The nearest phone number."),
        Column("phone_check", TEXT, "Whether its area agrees with the place."),
        Column("score", NUMBER, "How much more it reads like an address than like other text."),
    ],
)

SITE_PLACES = Table(
    "site_places",
    "site, place and role",
    [SITE, Column("role", TEXT, "provider or audience."), *PLACE, _CONFIDENCE, _EVIDENCE],
)

SITE_GEO = Table(
    "site_geo",
    "labelled site",
    [
        SITE,
        DOMAIN,
        *PLACE,
        _CONFIDENCE,
        Column("method", TEXT, "How the label was reached: address, visits or both."),
        Column("evidence_url", TEXT, "The page with the deciding address."),
        _EVIDENCE,
    ],
)
