"""Time the English address tagger beside pyap2, on the text of the archives' English pages.

Both run on one core. pyap2 looks for US addresses; the tagger skims for those of all its languages,
and reads the English ones. The tag_page benchmark times all that a page needs.
"""

import argparse
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scripts.benchmarks.measure import print_ratios, require_same_work, rival, siteatlas, timed
from siteatlas.extract.addresses.model import shipped_model
from siteatlas.extract.addresses.routing import page_points, route
from siteatlas.extract.addresses.tagger import tag
from siteatlas.lake.database import Database
from siteatlas.lake.lake import Lake

MIN_AGREEMENT = 0.9
_WARM_UP = "Write to us at 1 Main Street, Boston, MA 02108, or call (617) 555-0100."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="WARC files, or folders of them")
    compare(parser.parse_args().paths)


def compare(paths: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        lake, file = Path(scratch, "lake"), Path(scratch, "texts.json")
        siteatlas("ingest-warc", *paths, "--lake", lake)
        rows = Database(Lake.open(lake)).rows("select text from pages where language = 'en'")
        texts = [row["text"] for row in rows]
        file.write_text(json.dumps(texts))
        pyap = rival("with_pyap.py", file)
    postcodes(_WARM_UP)
    ours: list[set[str]] = []
    seconds = {
        "siteatlas: the English tagger": timed(lambda: ours.extend(map(postcodes, texts))),
        "pyap2": pyap["seconds"],
    }
    shared = [
        code in found
        for found, codes in zip(ours, pyap["postcodes"], strict=True)
        for code in codes
    ]
    characters = sum(map(len, texts))
    print(f"addresses: {len(texts):,} English pages, {characters:,} characters")
    check = f"of pyap2's {len(shared):,} postcodes, tagged too"
    require_same_work({check: sum(shared) / max(len(shared), 1)}, MIN_AGREEMENT)
    print_ratios(characters, "characters", seconds)


def postcodes(text: str) -> set[str]:
    passages = route(text, page_points("en", None, ())).get("en", [])
    return {address.postcode or "" for address in tag(text, shipped_model("en"), passages)}
