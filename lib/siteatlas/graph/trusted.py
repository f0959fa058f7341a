"""The user's list of trusted sites."""

from siteatlas.storage.settings import StorageSettings
from siteatlas.web.rule_files import read_rows
from siteatlas.web.sites import SiteRules


def read_trusted(file: str, rules: SiteRules, storage: StorageSettings | None = None) -> list[str]:
    """The first site on each line, as a host name or a URL."""
    sites = set()
    for row in read_rows(file, storage):
        site = rules.site((row.hosts or row.words)[0])
        if site is None:
            raise row.error("names no site")
        sites.add(site)
    return sorted(sites)
