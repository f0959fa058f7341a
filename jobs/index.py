"""Build the search index.

spark-submit jobs/index.py --help
"""

import sys

from siteatlas.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["index", *sys.argv[1:]]))
