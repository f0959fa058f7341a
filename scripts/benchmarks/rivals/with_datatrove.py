"""with_datatrove.py ARCHIVES OUT CORES: datatrove's WARC reader and extractor, as it ships them."""

import json
import sys
import time
from pathlib import Path

from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.extractors import Trafilatura
from datatrove.pipeline.readers import WarcReader
from datatrove.pipeline.writers import JsonlWriter


def main(archives: str, out: str, cores: str) -> None:
    # Its default of one second a page would drop the slow pages, and flatter its time.
    steps = [WarcReader(archives), Trafilatura(timeout=60), JsonlWriter(f"{out}/pages", None, None)]
    executor = LocalPipelineExecutor(
        steps, int(cores), logging_dir=f"{out}/logs", start_method="fork"
    )
    start = time.perf_counter()
    executor.run()
    seconds = time.perf_counter() - start
    pages = sum(file.read_bytes().count(b"\n") for file in Path(out, "pages").iterdir())
    print(json.dumps({"seconds": seconds, "pages": pages}))


if __name__ == "__main__":
    main(*sys.argv[1:])
