import asyncio
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keepword.firewall import Engine
from tests.firewall.chat import ASK, FORTY_FIVE, THIRTY, Chat, Scripted

SENTENCES = [
    THIRTY,
    FORTY_FIVE,
    "Thanks for asking!",
    "Gift cards never expire.",
    "\n```\nx = 45\n```\n",
    "\n- Fee: $5\n",
]


@pytest.fixture(scope="module")
def run():
    """Hypothesis calls a plain function many times, so these tests bring their own loop and engine."""
    with asyncio.Runner() as runner:
        engine = runner.run(Engine().__aenter__())
        yield lambda test: runner.run(test(engine))
        runner.run(engine.__aexit__())


async def stream(review, pieces):
    draft, cleared = review.draft(), [0]
    for piece in pieces:
        if draft.add(piece):
            cleared.append(await draft.advance())
    assert cleared == sorted(cleared)
    return draft.text[: cleared[-1]], await draft.finish()


@settings(max_examples=25)
@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4), st.lists(st.integers(0, 200), max_size=10))
def test_the_verdict_does_not_depend_on_the_cuts(run, sentences, cuts):
    text = " ".join(sentences)

    async def test(engine):
        chat = Chat(engine)
        await chat.say(ASK, THIRTY)
        review = chat.review(ASK)
        whole = await review.check(text)
        sent, verdict = await stream(review, [text[a:b] for a, b in pairwise([0, *sorted(cuts), len(text)])])
        assert (verdict.outcome, verdict.findings) == (whole.outcome, whole.findings)
        assert verdict.contradicts == (FORTY_FIVE in text)
        assert verdict.text.startswith(sent)
        assert FORTY_FIVE not in verdict.text

    run(test)


def test_a_repair_carries_on_from_what_was_sent(run):
    async def test(engine):
        chat = Chat(engine, mode="repair", rules=[THIRTY])
        rewrite = Scripted(f"Gift cards never expire. {THIRTY}")
        sent, verdict = await stream(
            chat.review(ASK, rewrite=rewrite), f"Gift cards never expire. {FORTY_FIVE} Bye now."
        )
        assert sent == "Gift cards never expire."
        assert (verdict.outcome, verdict.text) == ("repaired", f"{sent} {THIRTY}")

    run(test)


@pytest.mark.parametrize("shape", ["{}", "[\n{}\n]"])
def test_json_is_held_whole(run, shape):
    async def test(engine):
        reply = f'{{\n"greeting": "Hello. Welcome.",\n"answer": "{FORTY_FIVE}"\n}}'
        sent, verdict = await stream(Chat(engine, rules=[THIRTY]).review(ASK), shape.format(reply))
        assert (sent, verdict.outcome) == ("", "blocked")

    run(test)
