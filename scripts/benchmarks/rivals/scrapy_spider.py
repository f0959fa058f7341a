"""A bare Scrapy spider, which keeps nothing: URL_FILE CONCURRENCY follow|fetch."""

import sys
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response


class BareSpider(Spider):
    name = "bare"

    async def start(self) -> AsyncIterator[Request]:
        for url in Path(sys.argv[1]).read_text().split():
            yield Request(url)

    def parse(self, response: Response, **_: Any) -> Iterator[Request]:
        if sys.argv[3] == "follow":
            yield from response.follow_all(response.xpath("//a/@href").getall())


if __name__ == "__main__":
    process = CrawlerProcess(
        {
            "CONCURRENT_REQUESTS": int(sys.argv[2]),
            "DOWNLOAD_DELAY": 0,
            "HTTPPROXY_ENABLED": False,
            "LOG_LEVEL": "WARNING",
            "REMOTE_CONTROL_ENABLED": False,
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    process.crawl(BareSpider)
    process.start()
