"""Rank sites within each place, and count the links between places.

spark-submit jobs/regions.py --help
"""

import sys

from siteatlas.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["regions", *sys.argv[1:]]))
