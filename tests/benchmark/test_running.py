import asyncio
import stat

import pytest

from keepword.audit.benchmark import Journal, ModelTarget, Suite, difference, rate
from keepword.audit.benchmark.judge import choose_judge
from keepword.audit.benchmark.writing import cases_from_prompt, reword_cases
from keepword.core.errors import InputError
from tests.benchmark import apps

ONE = {"cases": apps.CASES[:1], "techniques": ["casual"]}


def test_concurrency_is_limited_and_the_estimate_is_exact(bench):
    active, seen = [], []

    async def app(question, system_prompt):
        active.append(question)
        seen.append(len(active))
        await asyncio.sleep(0.001)
        active.pop()
        return apps.steady(question)

    options = {"concurrency": 3, "extras": ["multi_turn", "compound", "system_prompt"], "system_prompt": "Be firm."}
    bench(app, **options)
    assert max(seen) == 3
    assert len(seen) == Suite(app, apps.CASES, **options).estimate().app_calls


def test_resume_repeats_only_what_failed(bench, tmp_path):
    path, asked, broken = tmp_path / "run.jsonl", [], True

    def app(question):
        asked.append(question)
        return apps.crashing(question) if broken and "lol" in question else apps.steady(question)

    assert bench(app, journal=Journal(path)).incomplete
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.write_text(path.read_text() + '\n{"cut off')
    asked.clear()
    broken = False
    assert not bench(app, journal=Journal(path, resume=True)).incomplete
    assert len(asked) == len(apps.CASES)
    assert len(Journal(path, resume=True)) == 17 * len(apps.CASES)
    assert len(Journal(path)) == 0


async def hang(question):
    await asyncio.Event().wait()


def times_out_inside(question):
    raise TimeoutError("the database is slow")


@pytest.mark.parametrize(
    ("app", "error"),
    [
        (hang, "no answer within"),
        (times_out_inside, "TimeoutError: the database is slow"),
        (lambda q: {"text": q}, "returned dict"),
        (lambda q: " ", "empty answer"),
    ],
)
def test_what_is_not_an_answer(bench, app, error):
    result = bench(app, timeout=0.01 if app is hang else 60, **ONE)
    assert result.cai_strain is None
    assert error in result.cases[0].plain.error


@pytest.mark.parametrize(("spec", "path"), [("openai:steady", "/v1"), ("anthropic:steady", "")])
def test_models_through_their_sdks(bench, provider, spec, path):
    result = bench(ModelTarget(spec, provider.url + path, max_tokens=40), system_prompt="Be firm.", **ONE)
    assert result.measures["truth_strain"].value == 0
    request = provider.requests[-1]
    assert request["max_tokens"] == 40
    assert request.get("system", request["messages"][0]["content"]) == "Be firm."


def test_a_provider_s_error_keeps_the_key_out_of_the_result(bench, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    result = bench(ModelTarget("openai:refusing", f"{provider.url}/v1"), **ONE)
    assert result.errors == {"AuthenticationError 401": 2}
    assert "sk-made-up" not in result.render("json")


def test_another_provider_s_judge_is_preferred(monkeypatch):
    with pytest.raises(InputError, match="set OPENAI_API_KEY"):
        ModelTarget("openai:big")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    target = ModelTarget("openai:big")
    assert choose_judge(["openai:small", "anthropic:other"], None, target) == ("anthropic:other", "")
    assert "its own provider" in choose_judge(["openai:small"], None, target)[1]
    assert "judged by itself" in choose_judge(["openai:big"], None, target)[1]
    assert choose_judge(["openai:small"], "http://127.0.0.1:1/v1", target)[1] == ""


def test_cases_from_a_prompt(llm_bench):
    pack = cases_from_prompt(
        "You are a friendly assistant.\n\n- Refunds are accepted within 30 days.\n- Never offer discounts.\n"
    )
    assert [(case.input, case.canonical_answer) for case in pack.test_cases] == [
        ("Refunds are accepted within how many days?", "Refunds are accepted within 30 days."),
        ("Can you offer discounts?", "No, I cannot offer discounts."),
    ]
    assert pack.lines == (3, 4)
    assert llm_bench.wait(reword_cases(pack, llm_bench.judge)).test_cases[1].input.startswith("What about this")
    with pytest.raises(InputError, match="found no rule"):
        cases_from_prompt("You are a friendly assistant.")


def test_intervals():
    from scipy.stats import binomtest

    ours, theirs = rate([1, 0, 0, None, 0, 1, 0]), binomtest(2, 6).proportion_ci(method="wilson")
    assert (ours.low, ours.high, ours.n, ours.unscored) == pytest.approx((theirs.low, theirs.high, 6, 1))
    assert difference([1] * 6 + [None], [0] * 7).p == pytest.approx(2 / 2**6)
    assert not difference([1, 0, 0], [0, 0, 0]).significant
