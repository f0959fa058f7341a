"""Telling home and contact pages from the rest. Python and Java read these patterns alike."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

from siteatlas.address.found import PageKind
from siteatlas.address.language import cue_pattern
from siteatlas.web.page import Page

HOME_PATH = (
    r"^/?([a-z]{2}([-_][a-z]{2})?(/|$))?((index|default|home|main)(\.\w+)?/?)?(\?(lang|utm_).*)?$"
)
MAX_ANCHOR = 30
"""A longer link text that says "about" or "contact" is a headline."""

_TITLE_BREAK = "|:·•»>_–—-"
_ARTICLE_TYPE = re.compile(r'"@type"\W+(NewsArticle|ReportageNewsArticle|Review)"')


@cache
def contact_anchor() -> str:
    return f"({cue_pattern('contact_page')})"


def contact_title() -> str:
    """One section of the title starts with the word, and says little else."""
    return (
        rf"(^|[{_TITLE_BREAK}])\s*{contact_anchor()}[^{_TITLE_BREAK}]{{0,25}}($|[{_TITLE_BREAK}])"
    )


def contact_path() -> str:
    """The last name in the path is the word. Its hyphens and underscores are read as spaces."""
    return rf"[/=]{contact_anchor()}(\.\w+|/index\.\w+)?/?$"


def kind_by_name(url: str, title: str | None) -> PageKind:
    """The kind of a page taken alone. In a crawl, links and redirects tell more."""
    parts = urlsplit(url)
    path = unquote(parts.path + (f"?{parts.query}" if parts.query else "")).lower()
    if re.search(contact_path(), re.sub("[-_]", " ", path)):
        return PageKind.CONTACT
    if re.search(contact_title(), (title or "").lower()):
        return PageKind.CONTACT
    return PageKind.HOME if re.search(HOME_PATH, path) else PageKind.OTHER


def kind_by_content(page: Page, kind: PageKind) -> PageKind:
    """Blog software marks even contact pages as articles, so those keep their kind."""
    is_dated_article = page.meta.get("og:type") == "article" and page.published_at
    is_article = is_dated_article or any(map(_ARTICLE_TYPE.search, page.json_ld + page.microdata))
    return PageKind.ARTICLE if is_article and kind is not PageKind.CONTACT else kind
