"""siteatlas crawl."""

import argparse

from siteatlas.cli.flags import add_setting_flags
from siteatlas.config import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_setting_flags(parser, ["focus", "crawler", "text", "sites"])


def run(args: argparse.Namespace, settings: Settings) -> None:
    raise NotImplementedError
