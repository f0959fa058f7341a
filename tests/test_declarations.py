"""What follows from the declarations of stages, tables and settings stays true to them."""

import ast
import re
from pathlib import Path

import pyspark
import pytest

from scripts.generate import generated_files
from siteatlas import jars, pipeline
from siteatlas.cli.main import COMMANDS
from siteatlas.lake.tables import TABLES
from tests.atlas import siteatlas

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "lib/siteatlas"


def imported_by(folder):
    nodes = [
        n for f in (PACKAGE / folder).rglob("*.py") for n in ast.walk(ast.parse(f.read_text()))
    ]
    modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    }
    return {module.removeprefix("siteatlas.").partition(".")[0] for module in modules}


def test_generated_files_are_current():
    stale = [path.name for path, text in generated_files().items() if path.read_text() != text]
    assert not stale, "run scripts/generate.py"


def test_stages_follow_their_inputs_and_name_real_tables():
    written = set()
    for stage in pipeline.STAGES.values():
        assert set(stage.reads) <= written
        written |= set(stage.writes)
    assert written | {"runs"} == set(TABLES)


def test_until_keeps_what_a_stage_draws_on():
    names = [stage.name for stage in pipeline.plan("rank")]
    assert names == ["ingest-warc", "ingest-links", "graph", "rank"]


def test_jars_match_the_pinned_libraries():
    project = (ROOT / "pyproject.toml").read_text()
    assert f"graphframes-py=={jars.GRAPHFRAMES.split(':')[2]}" in project
    assert f"spark-nlp=={jars.SPARK_NLP.split(':')[2]}" in project
    spark_jars = Path(pyspark.__file__).parent / "jars"
    assert (spark_jars / f"hadoop-client-api-{jars.HADOOP_AWS.split(':')[2]}.jar").exists()


@pytest.mark.parametrize(
    ("folders", "barred"),
    [
        (["web", "places", "address", "storage"], {"pyspark", "lake", "ingest", "geo", "graph"}),
        (["reports", "explorer", "crawl", "ontology"], {"pyspark", "runner", "cli"}),
        (["ingest", "geo", "graph", "text", "lake"], {"runner", "cli", "reports", "explorer"}),
        (["topics", "search", "focus"], {"runner", "cli", "reports", "explorer"}),
        (["ingest"], {"geo", "graph"}),
        (["geo"], {"ingest", "graph"}),
        (["graph"], {"ingest", "geo"}),
    ],
)
def test_imports_run_one_way(folders, barred):
    assert {folder: imported_by(folder) & barred for folder in folders} == {
        folder: set() for folder in folders
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command):
    result = siteatlas(command, "--help")
    assert (result.code, "--lake" in result.out) == (0, True)


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
