"""What a site is: a host in one spelling, and the user's rules on top of that."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import TypeVar

from publicsuffixlist import PublicSuffixList

from siteatlas.core.errors import UserError
from siteatlas.core.storage.settings import StorageSettings
from siteatlas.extract.sites.rule_files import Row, read_rows
from siteatlas.extract.sites.settings import SiteSettings
from siteatlas.extract.sites.shared_hosts import shared_host, tenant_site
from siteatlas.extract.sites.urls import authority_of, normalise_url

Value = TypeVar("Value")

_MAX_HOST_LENGTH = 253
_HOST_NAME = re.compile(r"(?:[a-z0-9_-]+\.)*[a-z0-9][a-z0-9_-]*")
_IP_ADDRESS = re.compile(r"\d+\.\d+\.\d+\.\d+|\[.*\]")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?!\d+(?:/|$))")
_PORT = re.compile(r":\d+$")
_RULES = ("fold", "split", "blacklist")


def site_of(url_or_host: str) -> str | None:
    """The lower-case ASCII host without `www.`, or None for what is no web address."""
    url = _as_url(url_or_host)
    return url and _site_of_authority(authority_of(url))


@lru_cache(maxsize=4_096)
def domain_of(site: str) -> str:
    """The registered domain. An IP address or a public suffix is its own domain."""
    host = site.partition("/")[0]
    if host.count(".") < 2 or _IP_ADDRESS.fullmatch(host):
        return host
    return _public_suffixes().privatesuffix(host) or host


def is_top_level(label: str) -> bool:
    return _public_suffixes().publicsuffix(label, accept_unknown=False) is not None


@dataclass(frozen=True)
class SiteRules:
    """Folds mirrors together, splits hosts by path, and knows the blacklist.

    A key of `folds` or `splits` is a host, or `*.host` for every host below it. The
    well-known shared hosts are split without a rule, and one in `splits` overrides that.
    """

    folds: Mapping[str, str] = field(default_factory=dict)
    splits: Mapping[str, int] = field(default_factory=dict)
    blacklist: frozenset[str] = frozenset()

    @classmethod
    def load(cls, settings: SiteSettings, storage: StorageSettings | None = None) -> "SiteRules":
        """Read the files that the settings name."""
        folds: dict[str, str] = {}
        splits: dict[str, int] = {}
        listed = read_rows(settings.blacklist, storage)
        blacklist = {_blacklisted(row, (row.hosts or row.words)[0]) for row in listed}
        for row in map(_rule_first, read_rows(settings.rules, storage)):
            # Words after a rule are a note, unless they name a host.
            match row.words[0].lower(), row.words[1:]:
                case "fold", [mirror, site, *_] if row.hosts == [mirror, site]:
                    folds[_rule_key(row, mirror)] = _host(row, site)
                case "split", [host, *rest] if row.hosts == [host]:
                    splits[_rule_key(row, host)] = _depth(row, rest[0] if rest else "1")
                case "blacklist", [site, *_] if row.hosts == [site]:
                    blacklist.add(_blacklisted(row, site))
                case _:
                    raise row.error("is not fold MIRROR SITE, split HOST DEPTH or blacklist SITE")
        return cls(_followed_to_the_end(folds), splits, frozenset(blacklist))

    def site(self, url_or_host: str) -> str | None:
        """The site that a URL or a host name belongs to."""
        url = _as_url(url_or_host)
        return url and self.site_of_normal_url(url)

    def site_of_normal_url(self, url: str) -> str | None:
        """`site` for a URL that `normalise_url` gave, which need not be parsed again."""
        _, _, authority, path = url.split("/", 3)
        host = _site_of_authority(authority)
        if host is None or not (self.folds or self.splits or shared_host(host)):
            return host
        host = _covering(self.folds, host) or host
        depth = _covering(self.splits, host)
        if depth is None:
            return tenant_site(host, path) or host
        return "/".join([host, *_folders(path)[:depth]])

    def is_blacklisted(self, site: str) -> bool:
        """Whether the blacklist names this site, its host, or a domain above it."""
        if not self.blacklist:
            return False
        host = site.partition("/")[0]
        return not self.blacklist.isdisjoint([site, host, *_parents(host)])


def _rule_first(row: Row) -> Row:
    """A sheet may have its columns the other way round."""
    is_reversed = row.words[-1].lower() in _RULES and row.words[0].lower() not in _RULES
    return replace(row, words=row.words[::-1]) if is_reversed else row


def _depth(row: Row, word: str) -> int:
    if not re.fullmatch(r"[0-9](?:\.0+)?", word):
        raise row.error(f"has {word} in place of a depth from 0 to 9")
    return int(word[0])


def _host(row: Row, word: str) -> str:
    url = _as_url(word)
    host = url and _site_of_authority(authority_of(url))
    if not url or not host or not url.endswith(f"{authority_of(url)}/"):
        raise row.error(f"has {word} in place of a host name")
    return host


def _rule_key(row: Row, word: str) -> str:
    return f"*.{_host(row, word[2:])}" if word.startswith("*.") else _host(row, word)


def _blacklisted(row: Row, word: str) -> str:
    """A host, or a host and the path that `split` made a site of."""
    url = _as_url(word.removeprefix("*."))
    host = url and _site_of_authority(authority_of(url))
    if not url or not host or not row.hosts:
        raise row.error(f"has {word} in place of a site")
    path = url.split("/", 3)[3]
    return tenant_site(host, path) or "/".join([host, *_folders(path)])


def _followed_to_the_end(folds: dict[str, str]) -> dict[str, str]:
    """A mirror of a mirror folds into the site at the end of the chain."""
    ends = {}
    for mirror, site in folds.items():
        chain = [mirror]
        while (following := _covering(folds, site) or site) != site:
            if site in chain:
                raise UserError(
                    f"The site rules fold {' into '.join([*chain, site])}, in a circle."
                )
            chain.append(site)
            site = following
        ends[mirror] = site
    return ends


def _as_url(url_or_host: str) -> str | None:
    text = url_or_host.strip()
    if _SCHEME.match(text):
        return normalise_url(text)
    url = normalise_url(f"http://{text}") if "@" not in text.partition("/")[0] else None
    if url is None:
        return None
    # A browser takes "7" for the address 0.0.0.7, but nobody who lists hosts means that.
    host = _PORT.sub("", authority_of(url))
    is_invented_address = host[-1].isdigit() and _IP_ADDRESS.fullmatch(host) and host not in text
    return None if is_invented_address else url


@lru_cache(maxsize=65_536)
def _site_of_authority(authority: str) -> str | None:
    host = _PORT.sub("", authority).rstrip(".")
    if _IP_ADDRESS.fullmatch(host):
        return host
    if len(host) > _MAX_HOST_LENGTH or not _HOST_NAME.fullmatch(host):
        return None
    while host.startswith("www.") and host.count(".") > 1:
        host = host.removeprefix("www.")
    return host


def _parents(host: str) -> Iterator[str]:
    while host := host.partition(".")[2]:
        yield host


def _covering(rules: Mapping[str, Value], host: str) -> Value | None:
    """The value of the most specific rule that covers a host."""
    keys = [host, *(f"*.{parent}" for parent in _parents(host))]
    return next((rules[key] for key in keys if key in rules), None)


def _folders(path: str) -> list[str]:
    """The steps of a path, less a last one that names a file."""
    *folders, last = path.partition("?")[0].lower().split("/")
    return [step for step in (folders if "." in last else [*folders, last]) if step]


@cache
def _public_suffixes() -> PublicSuffixList:
    return PublicSuffixList()
