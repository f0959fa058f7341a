"""A site's name, and where a text spells it."""

import re
from contextlib import suppress
from functools import lru_cache

from siteatlas.extract.places.names import fold, word_key
from siteatlas.extract.sites.rules import domain_of

NAMED = 0.5
"""A text that spells this share of a site's name refers to the site."""

_WORD = re.compile(r"[^\W_]{3,40}")
UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
"""As host names spell them."""


@lru_cache(maxsize=1_024)
def site_name(site: str) -> str:
    """What its owner chose: "millnorth" for shop.mill-north.co.uk, and "ann" for vk.com/ann."""
    chosen = site.rpartition("/")[2] if "/" in site else _readable(domain_of(site)).split(".")[0]
    return word_key(chosen)


def name_share(site: str, text: str) -> float:
    """How much of the site's name the words of a text spell, from 0 to 1."""
    name = site_name(site)
    spellings = f"{fold(text)} {fold(text.lower().translate(UMLAUTS))}"
    spelt = {
        at
        for word in set(_WORD.findall(spellings))
        if (start := name.find(word)) >= 0
        for at in range(start, start + len(word))
    }
    return len(spelt) / max(len(name), 1)


def without_host(text: str, site: str, mark: str = "") -> str:
    """Lower-case text, with a mark in place of the site's host name."""
    for spelling in _host_spellings(site):
        text = text.replace(spelling, mark)
    return text


@lru_cache(maxsize=1_024)
def _host_spellings(site: str) -> list[str]:
    hosts = (site.partition("/")[0], domain_of(site)) if site else ()
    readable = set(map(_readable, hosts))
    names = {*hosts, *readable, *map(fold, readable)}
    return sorted({www + name for name in names for www in ("www.", "")}, key=len, reverse=True)


def _readable(host: str) -> str:
    with suppress(UnicodeError):
        return host.encode().decode("idna")
    return host
