"""The benchmarks: scripts/benchmark NAME [OPTIONS]. Run them on an idle machine.

peers       extraction, logs, addresses and PageRank, each beside its peers
extraction  ingest-warc beside BeautifulSoup, Resiliparse and datatrove
logs        ingest-logs beside GoAccess and DuckDB
addresses   the address tagger beside pyap2
tag_page    what a real page costs to tag
small       a run on a few pages beside a bare Spark session
demo        scripts/demo in a new clone
profiles    what facts and profiles add to the time of addresses
site_graph  what a link of a real page costs graph
graph       rank and aggregates on each engine
pregel      the distributed PageRank beside one on GraphFrames' Pregel alone
scale       the pipeline on a small invented web, and on one ten times its size
ceiling     five million sites, with a small heap and broadcasts capped
common_crawl  ingest-index beside a full ingest, and what a record costs
skew        how evenly the cores are loaded by awkward input
search      the time of a query
crawler     the crawler beside a bare Scrapy spider
harvest     what each focus strategy finds
explorer    the time of each view
"""

import sys
from importlib import import_module

NAMES = [line.split()[0] for line in __doc__.splitlines()[2:]]

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in NAMES:
        sys.exit(__doc__)
    name = sys.argv.pop(1)
    sys.argv[0] = f"scripts/benchmark {name}"
    import_module(f"scripts.benchmarks.{name}").main()
