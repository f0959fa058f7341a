"""Time `scripts/demo` in a new clone, with no library or jar left from an earlier run."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from scripts.benchmarks.measure import ROOT, add_against, timed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_against(parser)
    args = parser.parse_args()
    for commit in filter(None, ["HEAD", args.against]):
        with tempfile.TemporaryDirectory() as scratch:
            setup, demo = time_new_clone(commit, Path(scratch))
        print(f"{commit}: {setup + demo:.0f} s, of which the demo is {demo:.0f} s", flush=True)


def time_new_clone(commit: str, scratch: Path) -> tuple[float, float]:
    """The seconds of the set-up, and of the demo."""
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
    caches = {name: str(scratch / name) for name in ("PIP_CACHE_DIR", "UV_CACHE_DIR")}
    fresh = os.environ | caches | {"PYTHONPATH": ""}
    run = partial(subprocess.run, cwd=clone, env=fresh, check=True, stdout=sys.stderr)
    no_jars = f"--set=spark.conf={{spark.jars.ivy='{scratch / 'ivy'}'}}"
    return timed(lambda: run(["scripts/setup"])), timed(lambda: run(["scripts/demo", no_jars]))
