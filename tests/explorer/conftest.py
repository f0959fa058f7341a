import shutil

import pytest
from fastapi.testclient import TestClient

from scripts.benchmarks.explorer import chromium, serving
from siteatlas.config import Settings
from siteatlas.explorer.app import create_app
from siteatlas.explorer.live import LiveLake


@pytest.fixture(scope="module")
def browser():
    """Playwright runs an event loop in this thread, so it must end before other tests start."""
    if not shutil.which("chromium"):
        pytest.skip("chromium is absent; scripts/setup-heavy installs it")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def address(sample_atlas):
    with serving(sample_atlas.path) as (address, _):
        yield address


@pytest.fixture(scope="session")
def client_of(tmp_path_factory):
    def client(atlas):
        live = LiveLake(atlas.lake, Settings(), 400, tmp_path_factory.mktemp("scratch"))
        return TestClient(create_app(live, ["localhost"]), "http://localhost")

    return client
