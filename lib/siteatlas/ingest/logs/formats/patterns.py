"""Formats whose fields have fixed places. Each compiles to one regular expression."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from siteatlas.ingest.logs.formats.directives import VARIABLE
from siteatlas.ingest.logs.formats.roles import best_roles, missing_role

_GAP = r"[ \t]+"
_QUOTED = r'[^"\\]*(?:\\.[^"\\]*)*'
_STATUS = r"\d{1,3}|-1?"
_HOST = r"[^\s/\"]*"
_ADDRESSES = r"[\w.:%\[\]-]+(?:, ?[\w.:%\[\]-]+)*"
_TIME = r"\S+(?: \d\d:\S+)?(?: [+-]\d\d:?\d\d)?"
_BARE_FIELDS = {"status": _STATUS, "host": _HOST, "client": _ADDRESSES, "time": _TIME}
_W3C_FIELD = r'"(?:[^"]|"")*"|\S+'


@dataclass(frozen=True)
class Pattern:
    name: str
    regex: str

    def extract(self, lines: pa.Array) -> pa.StructArray:
        return pc.extract_regex(lines, self.regex)


@dataclass(frozen=True)
class W3cPattern(Pattern):
    is_utc: bool

    def extract(self, lines: pa.Array) -> pa.StructArray:
        found = super().extract(lines)
        fields = {field.name: pc.utf8_trim(found.field(field.name), '"') for field in found.type}
        if self.is_utc:
            fields["time"] = pc.binary_join_element_wise(fields["time"], "Z", "")
        return pa.StructArray.from_arrays(fields.values(), list(fields), mask=found.is_null())


def compile_template(name: str, *parts: str) -> Pattern:
    """Compile a format in nginx's notation. A line may stop after any part, or go on after all."""
    roles = best_roles(VARIABLE.findall("".join(parts)))
    regex, seen = "", 0
    for part in parts:
        first, *rest = VARIABLE.split(part)
        regex += ("(?:" if regex else "^") + _literal(first)
        for variable, after in zip(rest[::2], rest[1::2], strict=True):
            role = roles.get(seen)
            regex += _group(role, _field(variable, role, after))
            # Some servers cut a long user agent short, along with its closing quote.
            regex += '(?:"|$)' if role == "agent" and after == '"' else _literal(after)
            seen += 1
    ending = r"(?:\s|$)" if regex.endswith(f"{_STATUS})") else ""
    return Pattern(name, regex + ending + ")?" * (len(parts) - 1))


def compile_w3c(names: Sequence[str]) -> list[Pattern]:
    """The patterns for a `#Fields` line: with tabs between the values, and with spaces."""
    roles = best_roles(names)
    if missing_role(roles.values()):
        return []
    # The standard says UTC. IIS calls its other clock time-local.
    is_utc = any(role == names[at].lower() == "time" for at, role in roles.items())

    def regex(gap: str, field: str) -> str:
        fields = (_group(roles.get(at), field) for at in range(max(roles) + 1))
        return f"^{gap.join(fields)}"

    spellings = (regex(r"\t", r"[^\t]*"), regex(_GAP, _W3C_FIELD))
    return [W3cPattern("w3c", spelling, is_utc) for spelling in spellings]


def _field(variable: str, role: str | None, after: str) -> str:
    """What a variable can hold, given the text that follows it."""
    stop = after[:1]
    if stop == '"':
        return _QUOTED
    if stop not in ("", " ") and not (stop in ":," and role in _BARE_FIELDS):
        return f"[^{_escaped(stop)}]*"
    if variable == "domain":
        return rf"{_HOST}\.{_HOST}"
    if role in _BARE_FIELDS:
        return _BARE_FIELDS[role]
    if variable == "remote_user" and after.startswith(" ["):
        return r"[^\[]*"
    if role in ("request", "agent"):
        return ".*?" if after else ".*"
    if role == "forwarded" or variable.startswith("upstream_"):
        return r"(?:\S*, |\S* : )*\S*"
    return r"\S*"


def _group(role: str | None, regex: str) -> str:
    return f"(?P<{role}>{regex})" if role else f"(?:{regex})"


def _literal(text: str) -> str:
    return _GAP.join(map(_escaped, re.split(" +", text)))


def _escaped(text: str) -> str:
    return re.escape(text).replace("\\\t", r"\t")
