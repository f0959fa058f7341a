"""Build the explorer's outlines of countries from Natural Earth. It needs npm.

    .venv/bin/python -m scripts.outlines

The file is a list of rings of [longitude, latitude], simplified for a map of the world.
"""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

from scripts.gazetteer.sources import npm_file

OUTLINES = Path(__file__).parents[1] / "lib/siteatlas/explorer/static/countries.json"
NATURAL_EARTH = "world-atlas@2.0.2"
KEPT_SHARE_OF_POINTS = 0.22


def main() -> None:
    topology = npm_file(NATURAL_EARTH, "countries-50m.json")
    simplify = ["toposimplify", "--spherical-quantile", str(KEPT_SHARE_OF_POINTS), "--filter-detached"]
    topology = run("topojson-simplify@3.0.3", simplify, topology)
    countries = json.loads(run("topojson-client@3.1.0", ["topo2geo", "countries=-"], topology))
    rings = [
        flattened(polygon[0])
        for country in countries["features"]
        if country["geometry"] and country["properties"]["name"] != "Antarctica"
        for polygon in polygons(country["geometry"])
    ]
    lines = (json.dumps(ring, separators=(",", ":")) for ring in rings if len(ring) > 3)
    OUTLINES.write_text("[\n" + ",\n".join(lines) + "\n]\n")


def run(package: str, command: list[str], text: str) -> str:
    npx = ["npx", "--yes", "--package", package, *command]
    return subprocess.run(npx, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def polygons(geometry: dict[str, Any]) -> list[Any]:
    coordinates: list[Any] = geometry["coordinates"]
    return [coordinates] if geometry["type"] == "Polygon" else coordinates


def flattened(ring: list[list[float]]) -> list[list[float]]:
    """A ring that crosses the 180th meridian goes on past it, so that it is drawn in one piece."""
    points = np.array(ring)
    points[:, 0] = np.unwrap(points[:, 0], period=360)
    if points[:, 0].min() < -180:
        points[:, 0] += 360
    return list(points.round(2).tolist())


if __name__ == "__main__":
    main()
