"""An installed siteatlas, away from the checkout."""

import sys

import pytest

from tests.atlas import Atlas
from tests.production.processes import LOCATIONS, ROOT, spark_environment, succeed

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """The bin folder of a new environment."""
    folder = tmp_path_factory.mktemp("environment")
    succeed([sys.executable, "-m", "venv", folder])
    return folder / "bin"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs(scripts, source, tmp_path, sample_atlas):
    pip = [scripts / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        succeed([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT])
        [package] = tmp_path.glob("*.whl")
    succeed([*pip, "uninstall", "--yes", "siteatlas"])
    # The pins choose versions only: what gets installed is what the package declares.
    succeed([*pip, "install", "--no-compile", "--constraint", ROOT / "requirements.txt", package])
    shown = succeed([scripts / "siteatlas", "demo"], cwd=tmp_path, env=spark_environment())
    assert "kazan-bakery.example" in shown
    assert Atlas(tmp_path / "demo").contents(LOCATIONS) == sample_atlas.contents(LOCATIONS)
