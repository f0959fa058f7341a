"""All that is kept of a client's address: a keyed hash, a place, and whether it is excluded."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from siteatlas.ingest.logs.columns import on_distinct, or_null
from siteatlas.ingest.logs.exclusions import Exclusions
from siteatlas.lake.schema import PLACE
from siteatlas.places.ip_database import IpDatabase
from siteatlas.places.ip_networks import PRIVATE, Address, Networks, parse_address, parse_span
from siteatlas.places.place import Place

_PLACE = pa.struct([(column.name, column.type) for column in PLACE])


class _Facts(NamedTuple):
    visitor: str
    is_excluded: bool
    place: Place | None


@dataclass(frozen=True)
class Clients:
    key: bytes
    trusted_proxies: Networks
    exclusions: Exclusions
    cities: IpDatabase | None = None
    operators: IpDatabase | None = None

    def describe(self, peers: pa.Array, forwarded: pa.Array) -> pa.Table:
        """`visitor`, `is_excluded` and the place of each request."""
        peers, forwarded = or_null(peers), or_null(forwarded)
        if self.trusted_proxies:
            chains = pc.binary_join_element_wise(forwarded, peers, ",")
            peers = pc.coalesce(chains, peers)
        return on_distinct(pc.coalesce(peers, forwarded), self._describe_distinct)

    def _describe_distinct(self, chains: pa.Array) -> pa.Table:
        facts = list(map(self._facts_cached, chains.to_pylist()))
        places: dict[Place | None, int] = {}
        numbers = [places.setdefault(fact.place, len(places)) for fact in facts]
        located = pa.array(places, _PLACE).take(pa.array(numbers, pa.int32()))
        return pa.table(
            {
                "visitor": pa.array([fact.visitor for fact in facts], pa.string()),
                "is_excluded": pa.array([fact.is_excluded for fact in facts], pa.bool_()),
                **dict(zip(_PLACE.names, located.flatten(), strict=True)),
            }
        )

    @cached_property
    def _facts_cached(self) -> Callable[[str], _Facts]:
        return lru_cache(maxsize=1 << 17)(self._facts)

    def _facts(self, chain: str) -> _Facts:
        client = self._client(chain)
        visitor = hashlib.blake2b(client, key=self.key, digest_size=8).hexdigest()
        if not isinstance(client, Address):
            return _Facts(visitor, False, None)
        is_excluded = self.exclusions.cover(client, self.operators)
        return _Facts(visitor, is_excluded, self.cities.place(client) if self.cities else None)

    def _client(self, chain: str) -> bytes:
        """Walk back through the trusted proxies. What lies beyond them, anyone can forge."""
        *hops, last = chain.split(",")
        client = parse_address(last.strip())
        if client is None:
            return last.lower().encode()  # A host name, from a server that looks them up.
        while hops and client in self.trusted_proxies:
            # IIS writes spaces as plus signs, and CloudFront as %20.
            earlier = parse_address(hops.pop().strip(" +").removeprefix("%20"))
            if earlier is None:
                break
            client = earlier
        return client


def trusted_networks(entries: Sequence[str]) -> Networks:
    private = PRIVATE if "private" in entries else ()
    return Networks(filter(None, map(parse_span, [*entries, *private])))
