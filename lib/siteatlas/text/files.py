"""Users' files of lines: dictionaries and labelled texts."""

import io
from collections.abc import Iterator

from siteatlas.errors import UserError
from siteatlas.storage.location import Location
from siteatlas.storage.settings import StorageSettings
from siteatlas.storage.sources import Source


def read_lines(file: str, storage: StorageSettings | None = None) -> Iterator[tuple[int, str]]:
    """Each line with its number, and without its end."""
    with Source(Location.of(file, storage)).open() as stream:
        try:
            for number, line in enumerate(io.TextIOWrapper(stream, encoding="utf-8-sig"), 1):
                yield number, line.removesuffix("\n")
        except UnicodeError as error:
            raise UserError(f"{file} is not in UTF-8; save it in that encoding.") from error
