"""The sample: input for 27 sites, few enough that a test can check every answer."""

from collections.abc import Mapping
from datetime import date

from siteatlas.demo.crawl import archive
from siteatlas.demo.logs import access_log, ip_database
from siteatlas.demo.world import SITES
from siteatlas.storage.location import Location

DELIVERIES = (date(2026, 3, 29), date(2026, 3, 30))


def write_sample(folder: Location) -> None:
    """Write warc/DAY/, logs/DAY/ and towns.mmdb: a month's input, delivered on two days."""
    month = [date(2026, 3, day) for day in range(1, 31)]
    files = {}
    for number, (day, days) in enumerate(zip(DELIVERIES, (month[:-1], month[-1:]), strict=True)):
        files[f"warc/{day}/sites.warc.gz"] = archive(SITES[number::2], str(day))
        files[f"logs/{day}/access.log.gz"] = access_log(days)
    write_missing(folder, {**files, "towns.mmdb": ip_database()})


def write_missing(folder: Location, files: Mapping[str, bytes]) -> None:
    """A file that exists is left alone, so that a second run skips every stage."""
    for name, content in files.items():
        file = folder / name
        if not file.fs.exists(file.path):
            file.replace_with(content)
