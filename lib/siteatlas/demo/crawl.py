"""The sample's sites as a web archive."""

import io
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from siteatlas.demo.world import CONTACT_WORDS, GUIDES, LOCAL_SITES, TOWNS, TRADES, Site


class Capture(NamedTuple):
    url: str
    body: str
    time: str
    """As WARC-Date gives it."""
    status: str = "200 OK"
    media_type: str = "text/html"
    warc_headers: Mapping[str, str] = {}


def archive(sites: Sequence[Site], day: str) -> bytes:
    return warc(
        Capture(f"https://{site.host}{path}", html, f"{day}T12:00:00Z")
        for site in sites
        for path, html in _pages(site)
    )


def warc(captures: Iterable[Capture]) -> bytes:
    content = io.BytesIO()
    writer = WARCWriter(content, gzip=True)
    for capture in captures:
        headers = [("Content-Type", f"{capture.media_type}; charset=utf-8")]
        record = writer.create_warc_record(
            capture.url,
            "response",
            payload=io.BytesIO(body := capture.body.encode()),
            length=len(body),
            http_headers=StatusAndHeaders(capture.status, headers, "HTTP/1.1"),
            warc_headers_dict={
                "WARC-Date": capture.time,
                "WARC-Record-ID": f"<urn:example:{capture.url.removeprefix('https://')}>",
                **capture.warc_headers,
            },
        )
        writer.write_record(record)
    return content.getvalue()


def _pages(site: Site) -> Iterator[tuple[str, str]]:
    title, about = TRADES[site.trade][site.language]
    contact, phone_word = CONTACT_WORDS[site.language]
    draw = random.Random(site.host)
    links = "".join(f'<li><a href="https://{to.host}/">{to.host}</a>' for to in _linked(site, draw))
    body = f"<h1>{title}</h1><p>{about}</p><ul>{links}</ul>"
    if site.town and site.has_address:
        address = site.town.address.format(draw.randint(11, 89))
        card = f"<h1>{contact}</h1><p>{about}</p><p>{address}<br>{phone_word}: {site.town.phone}"
        yield "/contact", _html(site, contact, card)
        body += f'<footer><a href="/contact">{contact}</a></footer>'
    yield "/", _html(site, title, body)


def _linked(site: Site, draw: random.Random) -> list[Site]:
    """Sites link within their trade, to its guide, and now and then to a neighbour in town."""
    others = [other for other in LOCAL_SITES if other != site]
    peers = [other for other in others if other.trade == site.trade]
    if site.town is None:
        return peers
    neighbours = [other for other in others if other.town == site.town and draw.random() < 0.15]
    turn = TOWNS.index(site.town)
    next_peers = (peers[turn:] + peers[:turn])[:3]
    return [*next_peers, *(g for g in GUIDES if g.trade == site.trade), *neighbours]


def _html(site: Site, title: str, body: str) -> str:
    return f'<!doctype html><html lang="{site.language}"><title>{title}</title><body>{body}</html>'
