"""Writing the demo's input files."""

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
    for name, content in {**files, "towns.mmdb": ip_database()}.items():
        file = folder / name
        if not file.fs.exists(file.path):  # Left alone, so that a second demo skips every stage.
            file.replace_with(content)
