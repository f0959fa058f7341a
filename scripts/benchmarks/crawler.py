"""The crawler beside a bare Scrapy spider, over many hosts in 127.0.0.0/8. It needs Linux.

The spider keeps nothing. It runs once following every link, and once with all URLs given and no
page parsed, which is Scrapy's ceiling. Speeds are taken from the server's log, first request to
last, and again over the whole process.
"""

import argparse
import asyncio
import random
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from scripts.benchmarks.measure import RIVALS, command, print_ratios, require_same_work

_CONCURRENCY = 32
_WORDS = "mill bread river stone harvest market oven village flour morning wheel water".split()  # noqa: SIM905


def html_of(site: int, page: int, origins: Sequence[str], pages: int) -> bytes:
    """About 20 KB, with 40 links: a menu, pages of its own site, and other sites."""
    pick = random.Random(f"{site} {page}")
    own = [*range(min(pages, 15)), (page + 1) % pages, *pick.choices(range(pages), k=19)]
    links = [f"/page/{number}" for number in own]
    links += [f"{origin}/page/0" for origin in pick.choices(origins, k=5)]
    menu = "".join(f'<li><a href="{link}">{pick.choice(_WORDS)}</a></li>' for link in links)
    text = "".join(f"<p>{' '.join(pick.choices(_WORDS, k=100))}.</p>" for _ in range(28))
    head = f"<head><title>Bread of mill {site}, page {page}</title></head>"
    return f'<!doctype html><html lang="en">{head}<body><ul>{menu}</ul>{text}</body>'.encode()


async def compare(hosts: int, pages: int, folder: Path) -> None:
    log: list[tuple[float, str]] = []
    bodies: dict[str, bytes] = {}

    async def answer(request: web.BaseRequest) -> web.Response:
        url = f"http://{request.host}{request.path}"
        log.append((time.perf_counter(), url))
        status = 200 if url in bodies else 404
        return web.Response(status=status, body=bodies.get(url), content_type="text/html")

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    for site in range(hosts):
        await web.TCPSite(runner, f"127.1.{site // 250}.{site % 250 + 1}", 0).start()
    origins = [f"http://{address}:{port}" for address, port in runner.addresses]
    for site, origin in enumerate(origins):
        bodies |= {f"{origin}/page/{n}": html_of(site, n, origins, pages) for n in range(pages)}
    seeds, every = folder / "seeds.txt", folder / "every.txt"
    every.write_text("\n".join(f"{origin}/page/{n}" for n in range(pages) for origin in origins))
    seeds.write_text("\n".join(f"{origin}/page/0" for origin in origins))

    flags = ["--topic", "bread", "--delay", 0, "--max-pages", len(bodies), "--max-depth", pages]
    flags += ["--concurrency", _CONCURRENCY, "--out", folder / "crawl"]
    spider, concurrency = [sys.executable, f"{RIVALS}/scrapy_spider.py"], str(_CONCURRENCY)
    programs = {
        "siteatlas crawl": command("crawl", "--seed", f"@{seeds}", *flags),
        "Scrapy, following links": [*spider, str(seeds), concurrency, "follow"],
        "Scrapy, given every URL": [*spider, str(every), concurrency, "fetch"],
    }
    crawling, whole, reached = {}, {}, {}
    for name, argv in programs.items():
        log.clear()
        start = time.perf_counter()
        await asyncio.to_thread(subprocess.run, argv, check=True, stdout=sys.stderr)
        whole[name], crawling[name] = time.perf_counter() - start, log[-1][0] - log[0][0]
        reached[f"fetched by {name}"] = len(bodies.keys() & dict(log).values()) / len(bodies)
    await runner.cleanup()

    print(f"{len(bodies):,} pages on {hosts:,} hosts")
    require_same_work(reached, 1)
    for title, seconds in (("First request to last", crawling), ("Whole process", whole)):
        print(title)
        print_ratios(len(bodies), "pages", seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=200)
    parser.add_argument("--pages", type=int, default=30, help="On each host.")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        asyncio.run(compare(args.hosts, args.pages, Path(folder)))
