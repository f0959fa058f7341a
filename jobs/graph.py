"""Group links into a graph of sites.

spark-submit jobs/graph.py --help
"""

import sys

from siteatlas.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["graph", *sys.argv[1:]]))
