"""The user's list of trusted sites."""

from siteatlas.storage.settings import StorageSettings
from siteatlas.web.rule_files import read_rows
from siteatlas.web.sites import SiteRules


def read_trusted(file: str, rules: SiteRules, storage: StorageSettings | None = None) -> list[str]:
    """The site that each line starts with, as a host name or a URL."""
    sites = set()
    for row in read_rows(file, storage, lambda words: "." in words[0].strip(".")):
        site = rules.site(row.words[0])
        if site is None:
            raise row.error("does not start with a site")
        sites.add(site)
    return sorted(sites)
