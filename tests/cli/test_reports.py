"""sql, explain, status, audit and export."""

import csv
import io
import json
import os

import pytest

from tests.atlas import Atlas, siteatlas

HOSTILE = '=HYPERLINK("http://x.example")\x1b[2J[bold]'


def records(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.fixture
def labelled(tmp_path):
    atlas = Atlas(tmp_path / "lake")
    label = {"level": "city", "city": "Quito", "latitude": -0.2, "longitude": -78.5}
    label |= {"confidence": 0.9, "evidence": HOSTILE}
    methods = ["address"] * 40 + ["visits"] * 5
    rows = [{**label, "site": f"s{n}.example", "method": m} for n, m in enumerate(methods)]
    atlas.put("site_geo", rows)
    return atlas


def test_sql_writes_nested_values_times_and_repeated_names(labelled):
    query = "SELECT [1] AS a, 2.5 AS a, TIMESTAMPTZ '2026-01-02 03:00:00+01' AS t, NULL AS a_1"
    assert json.loads(labelled.run("sql", "--format", "json", query).out) == [
        {"a": [1], "a_1": 2.5, "t": "2026-01-02T02:00:00+00:00", "a_1_1": None}
    ]
    as_csv = labelled.run("sql", "--format", "csv", query).out
    assert as_csv == "a,a_1,t,a_1_1\n[1],2.5,2026-01-02T02:00:00+00:00,\n"


@pytest.mark.parametrize("argv", [["sql", "FROM site_geo"], ["explain", "s1.example"]])
def test_crawled_text_cannot_steer_the_terminal(labelled, argv):
    shown = labelled.run(*argv).out
    assert "\x1b" not in shown
    assert "[2J[bold]" in shown


def test_exported_text_is_no_formula_and_numbers_stay_numbers(labelled, tmp_path):
    labelled.run("export", "--out", tmp_path / "labels.csv")
    rows = records((tmp_path / "labels.csv").read_text())
    assert len(rows) == 45
    assert (rows[0]["evidence"], rows[0]["longitude"]) == (f"'{HOSTILE}", "-78.5")


def test_geojson_puts_longitude_first(labelled):
    feature = json.loads(labelled.run("export", "--format", "geojson").out)["features"][0]
    assert feature["geometry"] == {"type": "Point", "coordinates": [-78.5, -0.2]}
    assert feature["properties"]["evidence"] == HOSTILE


def test_a_query_that_fails_at_a_late_row_says_so_in_one_sentence(labelled):
    query = "SELECT if(range < 900000, '1', 'x')::INT FROM range(1000000)"
    said = labelled.fail("sql", query, "--format", "csv")
    assert "The query failed: Conversion Error" in said
    assert said.count("\n") == 1


def test_a_failed_export_leaves_the_old_file(labelled, tmp_path):
    (old := tmp_path / "old.csv").write_text("kept")
    labelled.fail("export", "--table", "pages", "--out", old)
    assert old.read_text() == "kept"


def test_an_export_replaces_no_pipe_or_folder(labelled, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    for out in (pipe, tmp_path):
        assert "is not a plain file" in labelled.fail("export", "--out", out)
    assert pipe.is_fifo()


def test_an_audit_sample_is_seeded_and_drawn_per_method(labelled):
    def sample(seed, size=10):
        return records(labelled.run("audit", "--size", size, "--seed", seed).out)

    assert [row["method"] for row in sample(1)] == ["address"] * 10 + ["visits"] * 5
    assert sample(1) == sample(1) != sample(2)
    assert sample(1, size=20)[:10] == sample(1)[:10]


def test_an_audit_sheet_has_no_formula_when_read_with_semicolons(labelled):
    labelled.put("site_geo", [{"site": "a.example", "method": "address", "evidence": "Köln;=1+1"}])
    _, cells = csv.reader(io.StringIO(labelled.run("audit").out), delimiter=";")
    assert cells[1].startswith("'=1+1")


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_filled_sheet_gives_precision_with_wilsons_interval(tmp_path, separator):
    answers = ["Yes"] * 80 + ["TRUE"] + [" no"] * 182 + [""] * 3
    lines = [["Audit of May"], [], ["Site", "Correct ", "METHOD"]]
    lines += [["a.example", answer, "visits"] for answer in answers]
    sheet = tmp_path / "sheet.csv"
    sheet.write_bytes("\r\n".join(map(separator.join, lines)).encode("utf-8-sig"))
    # 81 of 263 is Newcombe's example (1998), with the interval 0.2553 to 0.3662.
    last_line = siteatlas("audit", "--score", sheet).out.strip().splitlines()[-1]
    assert last_line.split() == ["visits", "81", "263", "3", "0.308", "0.255", "0.366"]


def test_an_answer_that_is_neither_yes_nor_no_is_named(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("method,correct\nboth,yes\nboth,x\n")
    assert "Line 3" in siteatlas("audit", "--score", sheet).err


def test_explain_shows_the_quote_its_parts_the_phone_and_the_votes(sample_atlas):
    shown = sample_atlas.run("explain", "https://www.kazan-bakery.example/").out
    assert shown.startswith("kazan-bakery.example: Kazan")
    for evidence in ["г. Казань, ул. Баумана", "Казань [city]", "check: agrees", "█", "10 of 10"]:
        assert evidence in shown


def test_explain_shows_an_address_from_markup_which_has_no_score(labelled):
    address = {"site": "s1.example", "quote": "Quito (-0.2, -78.5)", "evidence": "geo tag"}
    labelled.put("addresses", [address | {"level": "city", "city": "Quito", "role": "office"}])
    shown = labelled.run("explain", "s1.example").out
    assert "Quito (-0.2, -78.5)" in shown
    assert "score" not in shown


def test_explain_tells_an_unlabelled_site_from_an_unknown_one(sample_atlas):
    assert "no label" in sample_atlas.run("explain", "choir-guide.example").out
    assert "has no site x.example" in sample_atlas.fail("explain", "x.example")


def test_status_accounts_for_each_file(sample_atlas):
    files = json.loads(sample_atlas.run("status", "--format", "json").out)["latest files"]
    assert len(files) == 4
    assert all(f["records"] == f["rows"] + f["skipped"] + f["rejected"] > 0 for f in files)
    assert "site_geo" in sample_atlas.run("status").out
