"""The sample's visitors as an access log, and the IP database that places them."""

import gzip
import random
import tempfile
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from mmdb_writer import MMDBWriter
from netaddr import IPSet

from siteatlas.demo.world import ELSEWHERE, SITES, TOWNS, Site
from siteatlas.places.gazetteer import load_gazetteer

BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
ROBOT = "Mozilla/5.0 (compatible; ExampleBot/1.0; +https://bot.example/)"
_VISITORS_A_DAY = 12
_LOCAL_SHARE = 0.7
_PLACES = [town.geoname_id for town in TOWNS] + ELSEWHERE


def access_log(days: Sequence[date]) -> bytes:
    lines = (line for day in days for site in SITES if site.has_logs for line in _lines(site, day))
    return gzip.compress("".join(lines).encode(), mtime=0)


def ip_database(geoname_ids: Sequence[int] = _PLACES) -> bytes:
    """Place number n owns 198.18.n.0/24, from the range that is set aside for tests."""
    writer = MMDBWriter(ip_version=4, database_type="GeoIP2-City")
    for number, geoname_id in enumerate(geoname_ids):
        place = load_gazetteer().by_id(geoname_id)
        assert place is not None
        record = {
            "city": {"geoname_id": geoname_id, "names": {"en": place.city}},
            "country": {"iso_code": place.country},
            "location": {"latitude": place.latitude, "longitude": place.longitude},
        }
        writer.insert_network(IPSet([f"198.18.{number}.0/24"]), record)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "towns.mmdb"
        writer.to_db_file(str(file))
        return file.read_bytes()


def _lines(site: Site, day: date) -> Iterator[str]:
    draw = random.Random(f"{site.host} {day}")
    for agent in [BROWSER] * _VISITORS_A_DAY + [ROBOT]:
        place = draw.choice(_PLACES)
        if site.town and draw.random() < _LOCAL_SHARE:
            place = site.town.geoname_id
        yield log_line(site.host, _PLACES.index(place), day, agent, draw)


def log_line(host: str, place_number: int, day: date, agent: str, draw: random.Random) -> str:
    address = f"198.18.{place_number}.{draw.randint(1, 254)}"
    time = f"{day:%d/%b/%Y}:{draw.randrange(24):02}:{draw.randrange(60):02}:00 +0000"
    return f'{host}:443 {address} - - [{time}] "GET / HTTP/2.0" 200 4096 "-" "{agent}"\n'
