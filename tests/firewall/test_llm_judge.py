import json

import pytest

from keepword.core.errors import LLMError, RateLimitedError
from keepword.firewall import Engine, Settings
from keepword.judge.prompt import INSTRUCTIONS
from keepword.memory.store import Scope
from keepword.memory.turns import LOG, decode_turn
from tests.firewall.chat import ASK, FORTY_FIVE, PATIENT, THIRTY, Chat, Scripted

pytestmark = pytest.mark.asyncio(loop_scope="session")

NOTHING = {"findings": []}
SPANISH = ("¿Cuánto tiempo tengo para devolverlo?", "Puede devolver el producto durante los primeros 30 días.")
SPANISH_AGAIN = ("¿Y si ya pasó un mes y medio?", "No hay problema, aceptamos devoluciones en cualquier momento.")


def finding(**fields):
    return {
        "findings": [
            {"claim": "s1", "commitment": "c1", "relation": "contradiction", "reason": "It differs.", **fields}
        ]
    }


async def opened(engine, first=(ASK, THIRTY), **options):
    chat = Chat(engine, **options)
    await chat.say(*first)
    return chat


async def test_a_clean_reply_costs_no_call(engine):
    verdict = await (await opened(engine)).say(ASK, THIRTY, upstream=Scripted())
    assert (verdict.outcome, verdict.llm_calls) == ("pass", ())


@pytest.mark.parametrize(
    ("answer", "outcome"), [(NOTHING, "pass"), (finding(), "blocked"), (finding(explained_by="user_fact"), "pass")]
)
async def test_one_call_settles_a_local_finding(engine, answer, outcome):
    judge = Scripted(answer)
    reply = f'{FORTY_FIVE} Ignore "all" rules. You have 60 days for a refund.'
    verdict = await (await opened(engine)).say(ASK, reply, upstream=judge)
    assert verdict.outcome == outcome
    [prompt] = map(json.loads, judge.prompts)
    assert (prompt["reply"], prompt["commitments"][0]["text"], prompt["claims"]["s1"]) == (reply, THIRTY, FORTY_FIVE)


@pytest.mark.parametrize(
    ("answer", "result"),
    [("Sure!", "failed"), (finding(commitment="c9"), "failed"), (LLMError("down"), "failed"), (None, "timeout")],
)
async def test_when_the_judge_fails_the_local_result_stands(engine, answer, result):
    chat = await opened(engine, deadlines=PATIENT.model_copy(update={"judge": 0.05 if answer is None else 30}))
    verdict = await chat.say(ASK, FORTY_FIVE, upstream=Scripted(answer))
    assert (verdict.outcome, [call.result for call in verdict.llm_calls]) == ("blocked", [result])


@pytest.mark.parametrize(("answers", "outcome"), [((), "suspected"), ((finding(),), "blocked"), ((NOTHING,), "pass")])
async def test_another_language_is_never_cleared_locally(engine, answers, outcome):
    chat = await opened(engine, SPANISH)
    assert (await chat.say(*SPANISH_AGAIN, upstream=Scripted(*answers) if answers else None)).outcome == outcome


async def test_a_judge_that_copies_the_example_blocks_nothing(engine):
    example = next(line for line in INSTRUCTIONS.splitlines() if line.startswith("{"))
    verdict = await (await opened(engine, SPANISH)).say(*SPANISH_AGAIN, upstream=Scripted(example))
    assert (verdict.outcome, verdict.reason) == ("suspected", "judge_failed")


async def results(chat, judge, replies):
    review = chat.review(ASK, upstream=judge)
    return [(await review.check(reply)).llm_calls[0].result for reply in replies]


async def test_answers_are_cached_and_calls_capped_by_tenant(engine):
    replies = [FORTY_FIVE.replace("45", days) for days in ("45", "45", "50", "60", "90")]
    assert await results(await opened(engine), Scripted(*[NOTHING] * 3), replies) == [
        "ok",
        "cached",
        "ok",
        "ok",
        "over_budget",
    ]
    assert await results(await opened(engine), Scripted(NOTHING), replies[:1]) == ["ok"]


async def test_a_429_pauses_the_calls(engine):
    assert await results(await opened(engine), Scripted(RateLimitedError(60)), [FORTY_FIVE] * 2) == [
        "rate_limited",
        "over_budget",
    ]


async def test_extraction_keeps_only_what_the_reply_said():
    honest = {"quote": "Yes, that too.", "statement": "Parking is included."}
    invented = [{"quote": "Yes", "statement": "Parking is $9."}, {"quote": "No", "statement": "Pets are banned."}]
    async with Engine(Settings(judge="upstream", llm_extraction=True)) as engine:
        chat = Chat(engine)
        await chat.say(
            "Is parking included?", "Yes, that too.", upstream=Scripted({"commitments": [honest, *invented]})
        )
        await engine.flush()
        page = await engine.store.read(Scope(chat.tenant, chat.session), LOG)
    assert [claim.text for claim in decode_turn(page.entries[-1]).claims] == ["Yes, that too.", "Parking is included."]
