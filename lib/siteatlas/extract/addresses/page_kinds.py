"""Telling home and contact pages from the rest. Python and Java read these patterns alike."""

import re
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

from siteatlas.extract.addresses.cues import cue_pattern
from siteatlas.extract.addresses.found import PageKind
from siteatlas.extract.html.page import Page
from siteatlas.extract.sites.urls import normalise_url

HOME_PATH = (
    r"^/?([a-z]{2}([-_][a-z]{2})?(/|$))?((index|default|home|main)(\.\w+)?/?)?(\?(lang|utm_).*)?$"
)
MAX_ANCHOR = 30
"""A longer link text that says "about" or "contact" is a headline."""

_DEEP_SLASHES = 5  # https://host/three/steps/down
_TITLE_BREAK = "|:·•»>_–—-"
_ARTICLE_TYPE = re.compile(r'"@type"\W+(NewsArticle|ReportageNewsArticle)"')


@cache
def contact_anchor() -> str:
    return f"({cue_pattern('contact_page')})"


@cache
def contact_title() -> str:
    """One section of the title starts with the word, and says little else."""
    word = rf"[^\s\d{_TITLE_BREAK}]"
    rest = rf"{word}{{0,12}}(\s+{word}+){{0,2}}\s*"
    return rf"(^|[{_TITLE_BREAK}])\s*{contact_anchor()}{rest}($|[{_TITLE_BREAK}])"


@cache
def contact_path() -> str:
    """The word ends a short path, whose hyphens and underscores are read as spaces.

    Deeper down, as in /firms/zephyr/contact, they are the contacts of someone else.
    """
    return rf"^(/[a-z]{{2}}( [a-z]{{2}})?)?(/[^/]*)?[/=]{contact_anchor()}(\.\w+|/index\.\w+)?/?$"


def kind_by_name(url: str, title: str | None) -> PageKind:
    """The kind of a page taken alone. In a crawl, links and redirects tell more."""
    parts = urlsplit(url)
    path = unquote(parts.path + (f"?{parts.query}" if parts.query else "")).lower()
    if re.search(contact_path(), re.sub("[-_]", " ", path)):
        return PageKind.CONTACT
    if re.search(contact_title(), (title or "").lower()):
        return PageKind.CONTACT
    return PageKind.HOME if re.search(HOME_PATH, path) else PageKind.OTHER


def is_front_door(site: str, url: str) -> bool:
    """Whether a link means the site as a whole. One to an inner page may mean anyone's."""
    steps = (normalise_url(url if "://" in url else f"http://{url}") or "").split("/")
    below_site = "/".join(steps[3 + site.count("/") :])
    return bool(steps[0]) and _is_home_or_contact(below_site)


@lru_cache(maxsize=1_024)
def _is_home_or_contact(path: str) -> bool:
    return kind_by_name(f"//site/{path}", None) is not PageKind.OTHER


def kind_by_content(page: Page, url: str, kind: PageKind) -> PageKind:
    """Tell a page about something else. Blog software dates even home pages as articles."""
    is_dated_article = page.meta.get("og:type") == "article" and page.published_at
    is_deep = url.partition("?")[0].rstrip("/").count("/") >= _DEEP_SLASHES
    if kind is PageKind.OTHER and (is_dated_article or is_deep):
        return PageKind.ARTICLE
    is_news = any(map(_ARTICLE_TYPE.search, page.json_ld + page.microdata))
    return PageKind.ARTICLE if is_news and kind is not PageKind.CONTACT else kind
