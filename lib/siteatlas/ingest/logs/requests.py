"""Bringing the fields of any format to one shape: who asked which host for what, and when."""

import pyarrow as pa
import pyarrow.compute as pc

from siteatlas.ingest.logs.columns import map_distinct, on_distinct, or_null
from siteatlas.ingest.logs.times import parse_times
from siteatlas.ingest.masking import IP_PATTERN, MASK

_REQUEST_LINE = r"^(?P<method>[A-Z][A-Z_-]*) +(?P<target>.*?)(?: +HTTP/[\d.]+)?$"
_URL = r"^(?:[a-zA-Z]+://)?(?P<host>[^/?]*)(?P<target>.*)"
_TARGET = r"^(?:[a-zA-Z]+://[^/?]*)?(?P<path>[^?]*)\??(?P<query>.*)"
# What a browser fetches for a page, and what programs fetch for themselves.
_NOT_A_PAGE = (
    r"(?i)(?:\.(?:css|m?js|map|json|xml|rss|atom|webmanifest|wasm|png|jpe?g|gif|svg|ico|webp|avif"
    r"|bmp|woff2?|ttf|otf|eot|mp[34]|m3u8|m4[as]|ts|webm|ogg|wav|swf)|/robots\.txt)$"
)


def normalised(fields: pa.Table, local_zone: str) -> pa.Table:
    """A null `time` or `status` is one that cannot be read. Other nulls were not logged."""
    nothing = pa.nulls(len(fields), pa.string())
    logged = {name: fields[name].combine_chunks() for name in fields.column_names}
    url = pc.extract_regex(logged["url"], _URL) if "url" in logged else None
    asked = _asked(logged, nothing, url)
    host = or_null(logged.get("host", nothing))
    return pa.table(
        {
            "position": logged["position"],
            "text": logged["text"],
            "time": on_distinct(_time_text(logged), lambda texts: parse_times(texts, local_zone)),
            "status": map_distinct(logged["status"], _status, pa.int32()),
            "host": host if url is None else pc.coalesce(host, or_null(_part(url, "host"))),
            **{role: logged.get(role, nothing) for role in ("client", "forwarded", "agent")},
            **{name: asked[name] for name in asked.column_names},
        }
    )


def _time_text(logged: dict[str, pa.Array]) -> pa.Array:
    if "date" not in logged or "time" not in logged:
        return logged.get("time", logged.get("date"))
    date, time = logged["date"], logged["time"]
    is_clock_alone = pc.match_substring_regex(time, r"^\d\d?:")
    both = pc.if_else(is_clock_alone, pc.binary_join_element_wise(date, time, " "), time)
    return pc.coalesce(both, date)


def _status(text: str) -> int | None:
    digits = text.strip().removesuffix(".0")
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) <= 3 else None


def _asked(logged: dict[str, pa.Array], nothing: pa.Array, url: pa.Array | None) -> pa.Table:
    """The method, the path and the query, from a request line or from fields of their own."""
    if logged.keys().isdisjoint(("method", "path", "url", "query")):
        return on_distinct(logged.get("request", nothing), _from_request_line)
    line = pc.extract_regex(logged.get("request", nothing), _REQUEST_LINE)
    target = pc.coalesce(
        _part(line, "target"),
        or_null(logged.get("path", nothing)),
        nothing if url is None else or_null(_part(url, "target")),
        # Some JSON logs keep the bare path under "request".
        pc.if_else(logged.get("method", nothing).is_valid(), logged.get("request", nothing), None),
    )
    method = pc.coalesce(_part(line, "method"), or_null(logged.get("method", nothing)))
    return _described(method, target, or_null(pc.utf8_ltrim(logged.get("query", nothing), "?")))


def _from_request_line(lines: pa.Array) -> pa.Table:
    line = pc.extract_regex(lines, _REQUEST_LINE)
    return _described(_part(line, "method"), _part(line, "target"), pa.nulls(len(line), "string"))


def _described(method: pa.Array, target: pa.Array, query: pa.Array) -> pa.Table:
    parts = pc.extract_regex(target, _TARGET)
    path = _masked(_part(parts, "path"))
    method = _masked(pc.ascii_upper(method))
    is_document = pc.invert(pc.match_substring_regex(path, _NOT_A_PAGE))
    return pa.table(
        {
            "method": method,
            "path": path,
            "query": _masked(pc.coalesce(or_null(_part(parts, "query")), query)),
            "is_page": pc.and_(is_document, pc.equal(method, "GET").fill_null(True)),
        }
    )


def _part(found: pa.StructArray, name: str) -> pa.Array:
    return pc.struct_field(found, name)


def _masked(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, IP_PATTERN, MASK)
