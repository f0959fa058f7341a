"""Give pages and sites their topics, with a trained model.

spark-submit jobs/classify.py --help
"""

import sys

from siteatlas.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["classify", *sys.argv[1:]]))
