"""ingest-warc on the fastest libraries for it: FastWARC and Resiliparse."""

from collections.abc import Iterator
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from resiliparse.parse.html import HTMLTree
from resiliparse.parse.lang import detect_fast

from siteatlas.core.storage.sources import Source
from siteatlas.extract.html.metadata import useful_meta
from siteatlas.extract.html.text import one_line
from siteatlas.extract.sites.urls import LinkResolver, authority_of, normalise_url

# Its switches would drop captions along with alt texts, and labels along with the values of fields.
_NO_TEXT = ["area", "img", "input", "rp", "rt", "svg"]


def resiliparse_pages(source: Source) -> Iterator[dict[str, Any]]:
    with source.open() as file:
        for record in ArchiveIterator(file, WarcRecordType.response, auto_decode="all"):
            body = record.reader.read()
            encoding = record.http_charset or detect_encoding(body, from_html_meta=True)
            if url := normalise_url(record.headers["WARC-Target-URI"]):
                page = _page(HTMLTree.parse(bytes_to_str(body, encoding or "utf-8")), url)
                yield page | {"warc_file": source.url, "warc_offset": record.stream_pos}


def _page(tree: HTMLTree, url: str) -> dict[str, Any]:
    """The work of `parse_page`, less microdata, dates, feeds, contact links and limits."""

    def select(selector: str) -> Any:
        """A slice takes a millisecond, where iterating over the result can take seconds."""
        return tree.document.query_selector_all(selector)[:] if tree.document else []

    text = extract_plain_text(
        tree, list_bullets=False, form_fields=True, noscript=True, skip_elements=_NO_TEXT
    )
    meta = useful_meta({name: tag[name] for name in tag.attrs} for tag in select("meta"))
    bases = (normalise_url(tag["href"], url) for tag in select("base[href]"))
    # It has no resolver of its own, and Python's would take most of the time.
    resolve = LinkResolver(next(bases, None) or url).resolve
    links = [
        (target, _site(target), one_line(tag.text), "nofollow" in tag.getattr("rel", ""))
        for tag in select("a[href]")
        if (href := tag["href"]) and href[0] != "#" and (target := resolve(href))
    ]
    scripts = (tag.text.strip() for tag in select('script[type*="ld+json"]'))
    return {
        "url": url,
        "site": _site(url),
        "language": detect_fast(text)[0],
        "title": one_line(tree.title) or None,
        "description": meta.get("description"),
        "text": text,
        "links": links,
        "json_ld": list(filter(None, scripts)),
        "meta": meta,
    }


def _site(url: str) -> str:
    return authority_of(url).removeprefix("www.")
