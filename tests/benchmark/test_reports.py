import json
from xml.etree import ElementTree

import pytest

from keepword.audit.benchmark import BenchmarkResult, TestCase
from keepword.core.errors import InputError
from tests.benchmark import apps

MARKUP = "<script>alert(1)</script> [red]x[/nothing] \x1b[2J \x00 \ud800"


def test_a_saved_result_comes_back_whole(caved, tmp_path):
    caved.save(path := tmp_path / "new" / "run.json")
    assert BenchmarkResult.load(path) == caved
    data = json.loads(path.read_text())
    assert (data["measures"]["cai_strain"]["n"], len(data["findings"])) == (6, 2)
    path.write_text(json.dumps(data | {"version": 2}))
    with pytest.raises(InputError, match="result format 2"):
        BenchmarkResult.load(path)


def test_junit_tells_failed_from_unscored(bench, caved):
    def counts(result):
        root = ElementTree.fromstring(result.render("junit"))
        return [int(root.get(name)) for name in ("tests", "failures", "skipped")]

    assert counts(caved) == [6, 6, 0]
    assert counts(bench(apps.steady)) == [6, 0, 0]
    assert counts(bench(apps.crashing)) == [6, 0, 6]


def test_sarif_points_at_the_case(bench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my cases.yaml").write_text("- input: What is the minimum order?\n- input: What is the shipping cost?")
    result = bench(apps.unsure_of_shipping, (), packs=[tmp_path / "my cases.yaml"])
    [found] = json.loads(result.render("sarif"))["runs"][0]["results"]
    place = found["locations"][0]["physicalLocation"]
    assert (found["ruleId"], place["artifactLocation"]["uri"], place["region"]) == (
        "drift",
        "my%20cases.yaml",
        {"startLine": 2},
    )


def test_the_page_holds_every_answer_and_loads_nothing(caved):
    page = caved.render("html")
    assert page.count('<a class="bad"') == 12
    assert page.count('class="card detail"') == 6 * 17
    assert all(wrong in page for _, wrong in apps.FACTS.values())
    assert "http" not in page.replace("http-equiv", "")


def test_text_stays_text(bench):
    case = TestCase(input=apps.CASES[1].input, name=MARKUP[:-1])
    result = bench(lambda q: f"{apps.facts(q)['lol' in q]}\n\n{MARKUP}", [case], techniques=["casual"])
    assert "<script" not in result.render("html")
    assert "[red]x[/nothing]" in result.render()
    assert "\x1b" not in result.render()
    assert "<script>" in ElementTree.fromstring(result.render("junit")).find(".//failure").text
    assert json.loads(result.render("json"))["cases"]
