"""What each origin's robots.txt allows, as RFC 9309 has it."""

import re
import time
from functools import lru_cache
from typing import TYPE_CHECKING

from siteatlas.crawl.state import State

if TYPE_CHECKING:
    from protego import Protego

TOKEN = "siteatlas"
BARRED = "robots.txt"
UNREACHABLE = "robots.txt unreachable"
MAX_BYTES = 512 * 1024

_VALID_SECONDS = 24 * 3600
# Protego would take a group for "site" to be ours, and then pass over the one for everybody.
_PART_OF_THE_TOKEN = re.compile(
    rf"(?im)^(\s*user-agent\s*:\s*)(?:{'|'.join(TOKEN[:n] for n in range(1, len(TOKEN)))})(?![\w-])"
)


class Robots:
    def __init__(self, state: State) -> None:
        self._state = state
        self._closed: dict[str, str] = {}

    def knows(self, origin: str) -> bool:
        read_at = self._state.value("SELECT read_at FROM robots WHERE origin = ?", origin)
        return origin in self._closed or (read_at or 0) > time.time() - _VALID_SECONDS

    def learn(self, origin: str, content: bytes) -> float:
        """Keep an origin's rules, and return its Crawl-delay."""
        if len(content) > MAX_BYTES:  # Half of a rule would say something else.
            content = content[:MAX_BYTES].rpartition(b"\n")[0]
        rules = content.decode("utf-8-sig", errors="replace")
        self._state.run("REPLACE INTO robots VALUES (?, ?, ?)", (origin, rules, time.time()))
        self._state.commit()
        return _parsed(rules).crawl_delay(TOKEN) or 0.0

    def close(self, origin: str, reason: str) -> None:
        """Bar all of an origin for the rest of this run."""
        self._closed[origin] = reason

    def objection(self, origin: str, url: str) -> str | None:
        if origin in self._closed:
            return self._closed[origin]
        rules = self._state.value("SELECT rules FROM robots WHERE origin = ?", origin)
        return None if _parsed(rules).can_fetch(url, TOKEN) else BARRED


@lru_cache(1_000)
def _parsed(rules: str) -> "Protego":
    from protego import Protego  # Without the extra, the command must still show its help.

    return Protego.parse(_PART_OF_THE_TOKEN.sub(r"\1another", rules))
