"""Reviewing a site's pages together, for what no one page tells of whose its addresses are."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from siteatlas.extract.addresses.decision import (
    WORTH_WEIGHING,
    Claim,
    Sighting,
    provider_claims,
    provider_label,
)
from siteatlas.extract.addresses.found import Address, PageKind, Role
from siteatlas.extract.addresses.ownership import COPYRIGHT
from siteatlas.extract.addresses.site_names import NAMED, name_share
from siteatlas.extract.addresses.site_pages import SitePage, address_key
from siteatlas.extract.addresses.tenants import disown_tenants
from siteatlas.extract.places.gazetteer import load_gazetteer

_MANY_DOMAINS = (5, 10, 20)  # by how many signs of a real site they show


class Front(NamedTuple):
    """What a site shows first, by which domains that show the same are found."""

    digest: bytes
    """Of its home page's template and its own addresses."""
    is_related: bool
    """Whether the domain's name has to do with the page, as that of a firm's alias has."""
    is_owner: bool
    """Whether the page spells all of that name."""
    many: int
    """On so many unrelated domains, it is a parking page."""


def review(site: str, pages: Sequence[SitePage]) -> Front | None:
    """Give the roles `parked`, `tenant` and `outdated` to addresses that seemed the site's own."""
    if not any(page.own for page in pages):
        return None
    pages = sorted(pages, key=_reading_order)
    home = current_home(pages)
    if home and home.is_parked:
        for page in pages:
            if not home.fetch.is_of_crawl_before(page.fetch):
                page.disown(Role.PARKED)
    disown_tenants(site, pages)
    _disown_outdated(pages)
    # A publisher's magazines share their imprint, so a contact page says nothing of parking.
    shown = home or _current(page for page in pages if page.kind is not PageKind.CONTACT)
    return _front(shown, pages) if shown else None


def current_home(pages: Iterable[SitePage]) -> SitePage | None:
    return _current(page for page in pages if page.kind is PageKind.HOME and not page.folder)


def _reading_order(page: SitePage) -> tuple[bool, int, str]:
    return page.kind is not PageKind.CONTACT, len(page.fetch.url), page.fetch.url


def _current(pages: Iterable[SitePage]) -> SitePage | None:
    """Of the pages of the latest crawl, the one with the shortest path."""
    latest, _ = latest_and_earlier(list(pages))
    return min(latest, key=lambda p: (len(p.fetch.path), -(p.fetch.seconds or 0)), default=None)


def latest_and_earlier(pages: Sequence[SitePage]) -> tuple[list[SitePage], list[SitePage]]:
    latest: list[SitePage] = []
    earlier: list[SitePage] = []
    for page in pages:
        is_earlier = any(page.fetch.is_of_crawl_before(other.fetch) for other in pages)
        (earlier if is_earlier else latest).append(page)
    return latest, earlier


def _disown_outdated(pages: Sequence[SitePage]) -> None:
    """If the latest crawl that says where the site is says otherwise, earlier ones are void."""
    latest, earlier = latest_and_earlier(pages)
    if not earlier:
        return
    _disown_outdated(earlier)
    telling = [page for page in latest if any(_places_site(page, one) for one in page.own)]
    if _has_moved(_claims(earlier), _claims(telling)):
        for page in earlier:
            page.disown(Role.OUTDATED)


def _places_site(page: SitePage, address: Address) -> bool:
    """A crawl that met only the page of one branch says nothing of the firm's seat."""
    if page.kind is PageKind.HOME or address.role is Role.SEAT:
        return True
    lead_in = page.lead_ins[address.quote]
    is_signed = COPYRIGHT.search(lead_in.lower()) or name_share(page.fetch.site, lead_in) >= NAMED
    is_about_site = page.kind is not PageKind.OTHER or bool(is_signed)
    return is_about_site and (len(page.own) > 1 or not page.is_of_branch(address))


def _has_moved(before: list[Claim], now: list[Claim]) -> bool:
    old, new = provider_label(before, 0), provider_label(now, WORTH_WEIGHING)
    if old is None or new is None:
        return False
    around = load_gazetteer().areas_around
    agrees = old.place in (new.place, *around(new.place)) or new.place in around(old.place)
    keeps_seat = old.is_seat and not new.is_seat and any(one.place == old.place for one in now)
    return not agrees and not keeps_seat


def _claims(pages: Iterable[SitePage]) -> list[Claim]:
    return provider_claims(
        Sighting(one.place, one.confidence, one.role is Role.SEAT, page.fetch.url, "")
        for page in pages
        for one in page.own
    )


def _front(shown: SitePage, pages: Sequence[SitePage]) -> Front | None:
    keys = sorted({address_key(address) for page in pages for address in page.own})
    if not keys:
        return None
    template = shown.template
    digest = hashlib.blake2b(template.digest + ";".join(keys).encode(), digest_size=16).digest()
    is_owner = template.name_share == 1
    # Filling in the host name is what parking software does.
    is_related = template.name_share >= NAMED and not template.repeats_host
    has_contact_page = any(page.own and page.kind is PageKind.CONTACT for page in pages)
    many = _MANY_DOMAINS[has_contact_page + (not template.repeats_host)]
    return Front(digest, is_owner or is_related, is_owner, many)
