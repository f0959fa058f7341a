import os
import shutil

import pytest

from scripts.benchmarks.search import publish_index
from siteatlas.errors import UserError
from siteatlas.lake.lake import Lake
from siteatlas.search.engines.opensearch import Generations
from siteatlas.search.engines.server import Server
from siteatlas.search.index import SearchIndex
from tests.atlas import QUICK_JVM
from tests.production.processes import free_ports, installed_tool, running, wait_for
from tests.search import pizza_web


@pytest.fixture(scope="package")
def opensearch(tmp_path_factory):
    """A real server, on loopback."""
    prefix, folder = installed_tool("opensearch"), tmp_path_factory.mktemp("opensearch")
    home = prefix / "libexec/opensearch"
    config = shutil.copytree(home / "config", folder / "config")
    options = ["-Xmx512m", "-javaagent:agent/opensearch-agent.jar", *QUICK_JVM.split()]
    (config / "jvm.options").write_text("\n".join(options))
    http, transport = free_ports(2)
    settings = {
        "network.host": "127.0.0.1",
        "http.port": http,
        "transport.port": transport,
        "discovery.type": "single-node",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
        "path.data": folder / "data",
        "path.logs": folder / "logs",
    }
    (config / "opensearch.yml").write_text("".join(f"{k}: {v}\n" for k, v in settings.items()))
    environment = os.environ | {
        "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
        "OPENSEARCH_PATH_CONF": str(config),
        "OPENSEARCH_TMPDIR": str(folder),
    }
    server = Server(f"http://127.0.0.1:{http}", retries=3, backoff_seconds=0.01)

    def is_up():
        try:
            return server.ask("GET", "_cluster/health?wait_for_status=green")
        except UserError:
            return False

    with running([home / "bin/opensearch"], folder / "log", env=environment):
        wait_for(is_up, folder / "log")
        yield server


@pytest.fixture(params=["tantivy", pytest.param("opensearch", marks=pytest.mark.heavy)])
def engine(request):
    return request.param


@pytest.fixture
def engine_flags(request, engine):
    if engine == "tantivy":
        return []
    return ["--opensearch", request.getfixturevalue("opensearch").url]


@pytest.fixture
def lake(tmp_path):
    return Lake.open(tmp_path / "lake")


@pytest.fixture
def index_of(request, engine, lake):
    """Indexes pages on each engine in turn, in two shards and without Spark."""

    def index(pages, **options):
        if engine == "opensearch":
            generations = Generations(request.getfixturevalue("opensearch"), "test", lake.root.url)
            options["builder"] = generations.create("run", shards=2)
        publish_index(lake, [pages[::2], pages[1::2]], **options)
        return SearchIndex(lake)

    return index


@pytest.fixture(scope="package")
def pizza_atlas(new_atlas, tmp_path_factory):
    atlas, crawl = new_atlas(), tmp_path_factory.mktemp("pizza") / "pizza.warc"
    crawl.write_bytes(pizza_web.crawl())
    atlas.run("run", "--warc", crawl, "--until", "index", "--set", "rank.engine=local")
    return atlas
