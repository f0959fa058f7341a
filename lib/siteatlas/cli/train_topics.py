"""siteatlas train-topics."""

import argparse
from pathlib import Path

from siteatlas.config import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="DIR", required=True, type=Path, help="Where to save.")


def run(args: argparse.Namespace, settings: Settings) -> None:
    raise NotImplementedError
