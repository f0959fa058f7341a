"""The bounds past which a page is refused."""

import re
from collections import Counter

_TAG = re.compile(r"<(/?)([a-z][a-z0-9-]*+)", re.IGNORECASE)
# Elements that have no content, or that the next of their kind closes.
_NEVER_NESTED = frozenset(
    re.findall(
        r"\w+",
        "a area base br col dd dt embed hr img input li link meta option p param path source "
        "td th tr track wbr",
    )
)


class OverLimit(Exception):
    """A page or a record is past a stated limit. The message names the limit."""


def check_nesting(html: str, max_depth: int) -> None:
    """Refuse deep nesting before it is parsed, which takes time in the square of the depth."""
    if html.count("<") <= max_depth:
        return
    stack: list[str] = []
    open_tags: Counter[str] = Counter()
    for slash, spelling in _TAG.findall(html):
        name = spelling.lower()
        if name in _NEVER_NESTED:
            continue
        if not slash:
            stack.append(name)
            open_tags[name] += 1
            if len(stack) > max_depth:
                raise OverLimit("elements nested too deeply")
        elif open_tags[name]:
            while (closed := stack.pop()) != name:
                open_tags[closed] -= 1
            open_tags[name] -= 1
