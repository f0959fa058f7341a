"""Placing a tagged address, and weighing whether it is an address at all."""

import math
from collections.abc import Iterator

from siteatlas.address.clues import Surroundings, phone_clues
from siteatlas.address.found import Address, Role
from siteatlas.address.resolve import resolve
from siteatlas.address.tagger import Tagged
from siteatlas.places.gazetteer import load_gazetteer

# Natural log odds that the text is an address. docs/accuracy.md checks what they add up to.
WEIGHTS = {
    "schema.org": 5.5,
    "street and house": 5.0,
    "box": 5.0,
    "street": 2.8,
    "house": 2.0,
    "building": 0.7,
    "postcode": 4.0,
    "postcode form": 2.0,
    "region": 1.3,
    "district": 1.3,
    "country": 0.7,
    "city word": 0.7,
    "label": 2.2,
    "phone": 2.0,
    "phone country": 0.5,
    "domain": 0.3,
    "geo tag": 1.5,
    "other phone": -0.5,
    "other postcode": -0.5,
    "other language": -1.0,
}
_BASE = -3.0
_PER_SCORE = 0.15
_MAX_SCORE = 10.0
_CEILING = 0.99  # addresses are also mistyped, or out of date


def assess(address: Tagged, around: Surroundings, *marks: str) -> Address | None:
    """The address with its place, taken as the site's own until its context is read."""
    resolution = resolve(address, around)
    if resolution is None:
        return None
    found = resolution.clues | {*_form(address), *marks}
    log_odds = _BASE + _PER_SCORE * min(address.score or 0, _MAX_SCORE)
    log_odds += math.fsum(WEIGHTS.get(name, 0) for name in found)
    phone, _ = phone_clues(resolution.entry, around.phones)
    check = "agrees" if "phone" in found else "disagrees" if "other phone" in found else "silent"
    return Address(
        quote=address.quote,
        parts=tuple(address.parts),
        place=load_gazetteer().place(resolution.entry),
        role=Role.OFFICE,
        confidence=_CEILING * resolution.probability / (1 + math.exp(-log_odds)),
        evidence=tuple(name for name, weight in WEIGHTS.items() if name in found and weight > 0),
        score=address.score,
        phone=phone,
        phone_check=check if phone else None,
    )


def _form(address: Tagged) -> Iterator[str]:
    has_street = _has(address, "street", "street") or _has(address, "township", "street")
    has_house = any(address.text[token.start].isdigit() for token in address.of("house"))
    if has_street:
        yield "street and house" if has_house else "street"
    elif _has(address, "box", "box") and len(address.of("box")) > 1:
        yield "box"
    elif has_house and address.of("street", "building"):
        yield "house"
    if _has(address, "building", "building") or _has(address, "flat", "flat"):
        yield "building"
    if _has(address, "city", "city"):
        yield "city word"


def _has(address: Tagged, word_class: str, part: str) -> bool:
    return any(word_class in token.symbol for token in address.of(part))
