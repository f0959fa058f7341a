"""Run siteatlas beside all its peers, check that they did the same work, and print the ratios."""

import argparse

from scripts.benchmarks import addresses, extraction, graph, logs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", nargs="+", help="WARC files, or folders of them")
    paths = parser.parse_args().paths
    extraction.compare(paths)
    logs.compare()
    addresses.compare(paths)
    graph.compare(["rank"])
