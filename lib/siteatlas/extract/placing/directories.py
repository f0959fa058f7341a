"""The addresses that a page gives for other sites: in its markup, or beside its links to them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from siteatlas.extract.addresses.cues import cue
from siteatlas.extract.addresses.found import Address, PageKind, Role
from siteatlas.extract.addresses.markup import marked_addresses
from siteatlas.extract.addresses.ownership import COPYRIGHT, plain
from siteatlas.extract.addresses.page_kinds import is_front_door
from siteatlas.extract.addresses.reader import Reader
from siteatlas.extract.html.page import Page
from siteatlas.extract.placing.pairing import REACH, Shown, ShownLink, pair_up
from siteatlas.extract.sites.rules import SiteRules, domain_of
from siteatlas.extract.sites.shared_hosts import shared_host

_SURE = 0.6
_OF_NOBODY = (Role.PLACEHOLDER, Role.PARKED, Role.CREDIT, Role.EVENT)
_GAP = "\n\n…\n\n"
_ANCHOR_REACH = 5_000  # characters; an anchor that is no nearer to the last is a picture's
_CREDIT_REACH = 60
_LABEL_REACH = 300
_COLON = re.compile(r"\s*+:\s*+")


class Listing(NamedTuple):
    site: str
    address: Address
    tie: str
    """What ties the address to the site: markup, name or layout."""


def read_listings(reader: Reader, page: Page, site: str, rules: SiteRules) -> list[Listing]:
    """One for each site and address."""
    found = [*_in_markup(reader, page, site, rules), *_in_text(reader, page, site)]
    sure = [one for one in found if one.address.confidence >= _SURE]
    return list({(one.site, one.address.place): one for one in reversed(sure)}.values())


def _is_another(site: str, linked: str, url: str) -> bool:
    is_platform = shared_host(linked.partition("/")[0])
    return not is_platform and domain_of(linked) != domain_of(site) and is_front_door(linked, url)


def _in_markup(reader: Reader, page: Page, site: str, rules: SiteRules) -> Iterator[Listing]:
    for item in marked_addresses([*page.json_ld, *page.microdata]):
        named = ((url, rules.site(url)) for url in (item.url, *item.same_as) if "//" in url)
        linked = next((to for url, to in named if to and _is_another(site, to, url)), None)
        address = reader.read_stated(item.address, linked, page.language) if linked else None
        if linked and address and address.role not in _OF_NOBODY:
            yield Listing(linked, address, "markup")


def _in_text(reader: Reader, page: Page, site: str) -> Iterator[Listing]:
    text, links = _near(page.text, list(_shown_links(page, site)))
    if not links:
        return
    excerpt = Page(language=page.language, title=page.title, text=text)
    addresses = reader.read(excerpt, f"http://{site}/", PageKind.OTHER)
    shown, at = {}, 0
    for address in addresses:
        if (start := text.find(address.quote, at)) >= 0:
            at = start + len(address.quote)
            shown[Shown(start, at)] = address
    for link, where, tie in pair_up(text, page.title or "", links, list(shown)):
        line = text[max(where.start - REACH, 0) : where.start].rpartition("\n")[2]
        if shown[where].role not in _OF_NOBODY and not COPYRIGHT.search(line.lower()):
            yield Listing(link.site, shown[where], tie)


def _shown_links(page: Page, site: str) -> Iterator[ShownLink]:
    """A page keeps its links in order, so each anchor is sought from the end of the last."""
    at = 0
    for link in page.links:
        start = _find_anchor(page.text, link.anchor, at)
        if start is None:
            continue
        at = start + len(link.anchor)
        if _is_another(site, link.site, link.url):
            before = page.text[max(start - _CREDIT_REACH, 0) : start].rpartition("\n")[2]
            if not cue("credit").search(plain(before + link.anchor)):
                yield ShownLink(start, at, link.site)


def _find_anchor(text: str, anchor: str, at: int) -> int | None:
    if not anchor or (start := text.find(anchor, at, at + _ANCHOR_REACH)) < 0:
        return None
    # In "Website: website", the label is not the link.
    end = start + len(anchor)
    following = text[end : end + _LABEL_REACH]
    colon = _COLON.match(following)
    return end + colon.end() if colon and following.startswith(anchor, colon.end()) else start


def _near(text: str, links: list[ShownLink]) -> tuple[str, list[ShownLink]]:
    """The text around the links, which is all that need be read, and their places in it."""
    pieces, moved = [], []
    end = length = 0
    for link in links:
        start, stop = max(link.start - 2 * REACH, end), min(link.end + REACH, len(text))
        piece = (_GAP if start > end else "") + text[start:stop]
        pieces.append(piece)
        end, length = stop, length + len(piece)
        moved.append(replace(link, start=link.start + length - end, end=link.end + length - end))
    return "".join(pieces), moved
