"""The demo's sites as a web archive."""

import io
import random
from collections.abc import Iterator, Sequence

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from siteatlas.demo.world import CONTACT_WORDS, GUIDES, LOCAL_SITES, TOWNS, TRADES, Site


def archive(sites: Sequence[Site], day: str) -> bytes:
    content = io.BytesIO()
    writer = WARCWriter(content, gzip=True)
    for site in sites:
        for path, html in _pages(site):
            record = writer.create_warc_record(
                f"https://{site.host}{path}",
                "response",
                payload=io.BytesIO(body := html.encode()),
                length=len(body),
                http_headers=StatusAndHeaders(
                    "200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1"
                ),
                warc_headers_dict={
                    "WARC-Date": f"{day}T12:00:00Z",
                    "WARC-Record-ID": f"<urn:example:{site.host}{path}>",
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
