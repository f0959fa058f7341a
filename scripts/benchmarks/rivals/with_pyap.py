"""with_pyap.py TEXTS: where pyap2 finds US addresses in a JSON list of texts, and how fast."""

import json
import sys
import time
from pathlib import Path

import pyap

texts = json.loads(Path(sys.argv[1]).read_bytes())
pyap.parse("1 Main Street, Boston, MA 02108", country="US")
start = time.perf_counter()
found = [pyap.parse(text, country="US") for text in texts]
seconds = time.perf_counter() - start
postcodes = [[one.postal_code for one in page if one.postal_code] for page in found]
print(json.dumps({"seconds": seconds, "postcodes": postcodes}))
