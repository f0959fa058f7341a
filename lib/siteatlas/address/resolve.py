"""Choosing among namesakes, or falling back to the region or country rather than guess."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from siteatlas.address.clues import WEIGHTS, Surroundings, clues, postal_areas
from siteatlas.address.tagger import Tagged
from siteatlas.address.tokens import DOUBTFUL, Token
from siteatlas.places.gazetteer import NO_ROW, Entry, Kind, load_gazetteer
from siteatlas.places.phones import read_phone
from siteatlas.places.place import kilometres

MIN_PROBABILITY = 0.75
"""Below this, the best town is a guess."""

# A town starts from the log of its population; this is a place that the gazetteer lacks.
_UNKNOWN_PLACE = 5.5
_FORMER_NAME = -2.5
_DOUBTFUL_FORM = -1.0
_KNOWN_BY_MANY_NAMES = 100_000
_SAME_PLACE_KM = 8
_FALLBACK_PROBABILITY = 0.95
_PHONE_ALONE_PROBABILITY = 0.9


class Resolution(NamedTuple):
    entry: Entry
    probability: float
    clues: set[str]


def resolve(address: Tagged, around: Surroundings) -> Resolution | None:
    """The finest place that the address supports."""
    towns = _weighed_towns(address, around)
    if towns:
        best = max(towns, key=lambda town: town.probability)
        same = sum(
            t.probability for t in towns if kilometres(t.entry, best.entry) <= _SAME_PLACE_KM
        )
        if same >= MIN_PROBABILITY:
            return best._replace(probability=same)
    elif by_phone := _city_of_phone(address, around):
        return by_phone
    area = _stated_area(address, around) or _shared_area(towns)
    return area and Resolution(area, _FALLBACK_PROBABILITY, clues(area, address, around))


def _weighed_towns(address: Tagged, around: Surroundings) -> list[Resolution]:
    priors = _priors(address.of("city"), address)
    if not priors and not address.language.spaced:
        priors = _priors(address.of("district") + address.of("region"), address)
    found = {town: clues(town, address, around) for town in priors}
    odds = {t: math.exp(priors[t] + sum(WEIGHTS[clue] for clue in found[t])) for t in priors}
    total = math.fsum(odds.values()) + math.exp(_UNKNOWN_PLACE)
    return [Resolution(town, odds[town] / total, found[town]) for town in priors]


def _priors(tokens: Iterable[Token], address: Tagged) -> dict[Entry, float]:
    """The log odds of each town before any clue, from the first token that names towns."""
    priors: dict[Entry, float] = {}
    for token in tokens:
        is_latin = address.text[token.start].isascii()
        for entry, is_main_name in token.readings:
            if entry.kind < Kind.CITY:
                continue
            prior = math.log(entry.population + 1_000) + _DOUBTFUL_FORM * (DOUBTFUL in token.symbol)
            if is_latin and not is_main_name and entry.population < _KNOWN_BY_MANY_NAMES:
                prior += _FORMER_NAME
            if not entry.geoname_id:  # a Chinese district, whose population is not known
                entry = load_gazetteer().entry(entry.city_row)
                prior = math.log(entry.population + 100_000) - (1 if is_main_name else 5)
            priors[entry] = max(prior, priors.get(entry, prior))
        if priors:
            break
    return priors


def _city_of_phone(address: Tagged, around: Surroundings) -> Resolution | None:
    if not address.language.phone_area_is_city:
        return None
    for number in around.phones:
        phone = read_phone(number, address.language.countries[0])
        if phone and phone.area and phone.area.kind is Kind.CITY:
            found = clues(phone.area, address, around)
            if "other region" not in found:
                return Resolution(phone.area, _PHONE_ALONE_PROBABILITY, found)
    return None


def _stated_area(address: Tagged, around: Surroundings) -> Entry | None:
    """The region that the address names or its postcode implies, or else its country."""
    countries = address.language.countries
    named = [reading.entry for reading in address.readings("region", "country")]
    regions = [e for e in named if e.kind in (Kind.REGION, Kind.COUNTY) and e.country in countries]
    nations = [entry for entry in named if entry.kind is Kind.COUNTRY]
    country = next((nation.country for nation in nations), around.domain_country)
    if not regions and country and address.postcode:
        regions = [a for a in postal_areas(country, address.postcode) if a.kind < Kind.CITY]
    weights = {r: sum(WEIGHTS[clue] for clue in clues(r, address, around)) for r in regions}
    best = {region for region in regions if weights[region] == max(weights.values())}
    if len({region.region_row for region in best}) == 1:
        return min(best)
    return next(iter(nations), None)


def _shared_area(towns: list[Resolution]) -> Entry | None:
    """The region or country that holds enough of the namesakes' probability."""
    if not towns:
        return None
    gazetteer = load_gazetteer()
    best = max(towns, key=lambda town: town.probability).entry
    region = gazetteer.entry(best.region_row) if best.region_row != NO_ROW else None
    for area in filter(None, (region, gazetteer.country_entry(best.country))):
        if sum(town.probability for town in towns if area.holds(town.entry)) >= MIN_PROBABILITY:
            return area
    return None
