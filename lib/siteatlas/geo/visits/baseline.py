"""The share of visitors that each place would have at a site with no home."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from siteatlas.places.gazetteer import Gazetteer
from siteatlas.places.place import Place

# With this many other sites, their visitors weigh as much as the population does.
_SITES_FOR_HALF_WEIGHT = 10
# IP databases put what they cannot place, such as mobile networks, in a country's largest city.
_LUMPED_SHARE = 0.1
# A national site's visitors are taken to come from no less than this part of the country.
_LEAST_REACH = 0.5
_LEAST_POPULATION = 100


def lineage(geoname_id: int, gazetteer: Gazetteer) -> set[Place]:
    """A place, with the region and the country that it lies in."""
    place = gazetteer.by_id(geoname_id)
    if place is None:
        return set()
    return set(filter(None, [place, gazetteer.region_of(place), gazetteer.country(place.country)]))


def baselines(
    visitors: Mapping[Place, int], effective_sites: float, gazetteer: Gazetteer
) -> dict[Place, float]:
    """Each place's share at its level over all sites, blended towards its population's.

    `effective_sites` is 1 where one site has all the visitors, and n where n have as many each.
    """
    weight = (effective_sites - 1) / (effective_sites - 1 + _SITES_FOR_HALF_WEIGHT)
    totals = Counter[str]()
    compatriots: dict[tuple[str, str], list[Place]] = defaultdict(list)
    for place in sorted(visitors, key=lambda place: place.geoname_id):
        totals[place.level] += visitors[place]
        compatriots[place.level, place.country].append(place)
    blended = {}
    for (level, _), places in compatriots.items():
        # Countries differ too much in their use of any one site for people to stand for visitors.
        in_country = sum(visitors[place] for place in places)
        for place, share in zip(places, _population_shares(places, gazetteer), strict=True):
            expected = weight * visitors[place] + (1 - weight) * share * in_country
            blended[place] = expected / totals[level]
    return blended


def _population_shares(places: list[Place], gazetteer: Gazetteer) -> Iterator[float]:
    people = [max(gazetteer.population(place), _LEAST_POPULATION) for place in places]
    country = gazetteer.country_entry(places[0].country)
    reach = max(sum(people), _LEAST_REACH * (country.population if country else 0))
    largest = people.index(max(people))
    for at, count in enumerate(people):
        yield (1 - _LUMPED_SHARE) * count / reach + _LUMPED_SHARE * (at == largest)
