"""Rank sites by their links.

spark-submit jobs/rank.py --help
"""

import sys

from siteatlas.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["rank", *sys.argv[1:]]))
