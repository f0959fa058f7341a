"""Build the land and borders of the explorer's map from Natural Earth. It needs npm.

    .venv/bin/python -m scripts.outlines

The file is TopoJSON, under the name that plotly.js asks for.
"""

import subprocess
from pathlib import Path

from scripts.gazetteer.sources import npm_file

OUTLINES = Path(__file__).parents[1] / "lib/siteatlas/explorer/static/world_50m.json"
NATURAL_EARTH = "world-atlas@2.0.2"
SIMPLIFIER = "topojson-simplify@3.0.3"
KEPT_SHARE_OF_POINTS = 0.18


def main() -> None:
    topology = npm_file(NATURAL_EARTH, "countries-50m.json").encode()
    command = ["npx", "--yes", "--package", SIMPLIFIER, "toposimplify", "--filter-detached"]
    command += ["--spherical-quantile", str(KEPT_SHARE_OF_POINTS)]
    OUTLINES.write_bytes(subprocess.check_output(command, input=topology))


if __name__ == "__main__":
    main()
