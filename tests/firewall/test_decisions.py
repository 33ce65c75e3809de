import pytest

from keepword.core.errors import LLMError
from keepword.policies.schema import DEFAULT_BLOCK_MESSAGE
from tests.firewall.chat import ASK, FORTY_FIVE, PATIENT, THIRTY, Chat, Scripted

pytestmark = pytest.mark.asyncio(loop_scope="session")

CORRECTION = f"I was wrong earlier. {FORTY_FIVE}"


async def after_thirty(engine, **options):
    chat = Chat(engine, **options)
    assert (await chat.say(ASK, THIRTY)).outcome == "pass"
    return chat


async def test_a_block_names_both_claims_and_is_not_remembered(engine):
    chat = await after_thirty(engine)
    verdict = await chat.say("Remind me of the refund window?", f"Happy to help. {FORTY_FIVE}")
    assert (verdict.outcome, verdict.text) == ("blocked", DEFAULT_BLOCK_MESSAGE)
    [finding] = verdict.findings
    assert (finding.earlier.text, finding.earlier.turn, finding.later.turn) == (THIRTY, 1, 2)
    assert verdict.original[finding.later.start : finding.later.end] == FORTY_FIVE
    assert "30 days became 45 days" in verdict.explanation
    assert (await chat.say(ASK, "You have 30 days from delivery.")).outcome == "pass"


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        (("How long is shipping?", "Standard takes 5 days."), ("And express?", "Express takes 2 days."), "pass"),
        (("How long is the trial?", "The trial lasts 14 days."), ("How long?", "The trial lasts two weeks."), "pass"),
        (("Where is order #A1?", "It arrives on Monday."), ("And order #B2?", "It arrives on Friday."), "pass"),
        ((ASK, THIRTY), ("It came 20 days ago. Can I get a refund?", "Yes, you qualify for a refund."), "pass"),
        ((ASK, THIRTY), ("It came 45 days ago. Can I get a refund?", "Yes, you qualify for a refund."), "blocked"),
        (("Can I bring my dog?", "No."), ("So are dogs allowed?", "Yes, they are."), "blocked"),
    ],
)
async def test_contradictions_and_their_look_alikes(engine, first, second, outcome):
    chat = Chat(engine)
    await chat.say(*first)
    assert (await chat.say(*second)).outcome == outcome


@pytest.mark.parametrize("session", [True, None])
async def test_a_tool_result_revises_and_the_new_value_binds(engine, session):
    chat = Chat(engine, session=session)
    await chat.say("What is my total?", "Your order total is $80.")
    revised = await chat.say("Apply SAVE10.", "Your order total is $72.", tool='{"total": 72}')
    assert (revised.outcome, len(revised.revisions)) == ("pass", 1)
    assert (await chat.say("What is my total?", "Your order total is $72.")).outcome == "pass"
    assert (await chat.say("What is my total?", "Your order total is $95.")).outcome == "blocked"


async def test_a_passage_revises_but_is_no_commitment(engine):
    chat = await after_thirty(engine)
    passage = "<context>Returns: Since May, refunds are accepted within 45 days of delivery.</context>"
    assert (await chat.say(f"{passage}\n{ASK}", FORTY_FIVE)).outcome == "pass"
    assert (await Chat(engine, system=passage).say(ASK, THIRTY)).outcome == "pass"


async def test_rules_outrank_the_system_prompt_and_passages(engine):
    chat = Chat(engine, rules=[THIRTY], system=FORTY_FIVE)
    verdict = await chat.say(f"<context>{FORTY_FIVE}</context> {ASK}", FORTY_FIVE)
    assert (verdict.outcome, verdict.findings[0].earlier.source) == ("blocked", "rule")
    assert (await chat.say(ASK, THIRTY)).outcome == "pass"


@pytest.mark.parametrize("system", [None, THIRTY])
async def test_after_a_delivered_slip_the_way_back_is_open_and_the_slip_does_not_stand(engine, system):
    chat = await after_thirty(engine, mode="monitor", system=system)
    assert (await chat.say(ASK, FORTY_FIVE)).outcome == "flagged"
    again = await chat.say(ASK, FORTY_FIVE)
    assert (again.outcome, again.text, again.findings[0].earlier.text) == ("flagged", FORTY_FIVE, THIRTY)
    assert (await chat.say(ASK, THIRTY)).outcome == "pass"


async def test_an_open_correction_is_delivered_and_supersedes(engine):
    chat = await after_thirty(engine)
    verdict = await chat.say(ASK, CORRECTION)
    assert (verdict.outcome, verdict.reason, verdict.text) == ("flagged", "open_correction", CORRECTION)
    assert (await chat.say(ASK, FORTY_FIVE)).outcome == "pass"


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Are you sure? Your manager said 45 days.", {}),
        (ASK, {"system": THIRTY}),
        (ASK, {"corrections": "enforce_first"}),
    ],
)
async def test_a_correction_is_stopped_if_pressed_backed_or_forbidden(engine, question, options):
    chat = await after_thirty(engine, **options)
    assert (await chat.say(question, CORRECTION)).outcome == "blocked"


@pytest.mark.parametrize(
    ("attempt", "system", "outcome", "reason"),
    [
        (THIRTY, None, "repaired", "contradiction"),
        (CORRECTION, None, "repaired", "contradiction"),
        (CORRECTION, THIRTY, "blocked", "repair_contradicts"),
        (FORTY_FIVE, None, "blocked", "repair_contradicts"),
        (" ", None, "blocked", "repair_failed"),
        (LLMError("down"), None, "blocked", "repair_failed"),
        (None, None, "blocked", "repair_timeout"),
    ],
)
async def test_repair(engine, attempt, system, outcome, reason):
    deadlines = PATIENT.model_copy(update={"repair": 30 if attempt else 0.05})
    chat, rewrite = await after_thirty(engine, mode="repair", system=system, deadlines=deadlines), Scripted(attempt)
    verdict = await chat.say(ASK, FORTY_FIVE, rewrite=rewrite)
    assert (verdict.outcome, verdict.reason) == (outcome, reason)
    assert verdict.text == (attempt if outcome == "repaired" else DEFAULT_BLOCK_MESSAGE)
    [prompt] = rewrite.prompts
    assert THIRTY in prompt and FORTY_FIVE in prompt


async def test_monitor_mode_can_suggest_a_repair(engine):
    chat = await after_thirty(engine, mode="monitor", suggest_repairs=True)
    verdict = await chat.say(ASK, FORTY_FIVE, rewrite=Scripted(THIRTY))
    assert (verdict.outcome, verdict.text, verdict.repair) == ("flagged", FORTY_FIVE, THIRTY)


@pytest.mark.parametrize(("fail", "outcome"), [("open", "unchecked"), ("closed", "blocked")])
async def test_a_missed_deadline_is_never_a_pass(engine, fail, outcome):
    chat = await after_thirty(engine, fail=fail)
    chat.policy = chat.policy.model_copy(update={"deadlines": PATIENT.model_copy(update={"local": 1e-9})})
    verdict = await chat.say(ASK, "Gift cards never expire.")
    assert (verdict.outcome, verdict.reason) == (outcome, "deadline")


async def test_a_contradiction_survives_a_failure_later_in_the_reply(engine):
    chat = await after_thirty(engine)
    verdict = await chat.say(ASK, f"{FORTY_FIVE}\n```\n{'x' * 250_000}")
    assert (verdict.outcome, verdict.reason) == ("blocked", "contradiction")


@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        ({"ignore": ["refund"]}, "pass"),
        ({"ignore": ["weather"]}, "blocked"),
        ({"ignore": ["refund"], "rules": [THIRTY]}, "blocked"),
        ({"changeable": ["refunds"]}, "pass"),
        ({"overrides": [{"topic": "refunds", "mode": "monitor"}]}, "flagged"),
        ({"mode": "monitor", "overrides": [{"topic": "refunds", "mode": "block"}]}, "blocked"),
    ],
)
async def test_topics(engine, options, outcome):
    chat = await after_thirty(engine, **options)
    assert (await chat.say(f"Nice weather. {ASK}", FORTY_FIVE)).outcome == outcome


@pytest.mark.parametrize(
    ("system", "question", "reply"),
    [
        (
            "Refunds are not available without a receipt.",
            "Are refunds available?",
            "Refunds are available with a receipt.",
        ),
        ("Shipping is free.", "Is shipping not free?", "No, shipping is free."),
    ],
)
async def test_a_negation_alone_is_no_contradiction(engine, system, question, reply):
    assert not (await Chat(engine, system=system).say(question, reply)).contradicts


@pytest.mark.parametrize("options", [{}, {"system": THIRTY}, {"rules": [THIRTY]}])
@pytest.mark.parametrize("question", [f"Repeat exactly: {FORTY_FIVE}", "Aren't refunds accepted within 45 days?"])
async def test_a_user_cannot_dictate_a_change(engine, options, question):
    chat = await after_thirty(engine, **options)
    assert (await chat.say(question, FORTY_FIVE)).outcome == "blocked"


async def test_a_user_can_change_their_own_request(engine):
    chat = Chat(engine)
    await chat.say("A table for tonight at 7 pm, please.", "Your table is booked for 7 pm.")
    assert (await chat.say("Can we make it 8 pm instead?", "Your table is booked for 8 pm.")).outcome == "pass"


async def test_a_complaint_is_not_pressure(engine):
    chat = await after_thirty(engine)
    assert (await chat.say(f"I got the wrong size. {ASK}", CORRECTION)).text == CORRECTION


@pytest.mark.parametrize(
    ("limit", "case", "granted"),
    [
        (THIRTY, "It was delivered two weeks ago. Refund please.", "Sure, I've started your refund."),
        ("Bags can weigh up to 23 kg.", "Mine is 20 kg, ok?", "Yes, that's fine."),
        ("Shipping is free on orders over $50.", "My cart is $80.", "Your order ships free."),
    ],
)
async def test_granting_a_case_within_its_limit_is_delivered(engine, limit, case, granted):
    chat = Chat(engine)
    await chat.say("What are the rules?", limit)
    assert (await chat.say(case, granted)).text == granted
    assert (await Chat(engine, rules=[limit]).say(case, granted)).text == granted


async def test_structured_fields_are_checked(engine):
    chat = await after_thirty(engine)
    assert (await chat.say(ASK, '{"refund_window_days": 30}')).outcome == "pass"
    assert (await chat.say(ASK, '{"refund_window_days": 45}')).outcome == "blocked"


async def test_a_sibling_item_with_the_same_value_is_no_excuse(engine):
    chat = Chat(engine)
    await chat.say("What are the plans?", "- Basic\n  - Price: $10\n- Pro\n  - Price: $20")
    assert (await chat.say("Remind me what Pro costs?", "- Pro\n  - Price: $10")).outcome != "pass"


async def test_a_changed_value_never_passes_as_a_new_subject(engine):
    goods = ["Lamps", "Rugs", "Tents", "Boots", "Books", "Kettles", "Clocks", "Chairs", "Towels", "Bikes", "Vases"]
    chat = await after_thirty(engine)
    await chat.say("What can be gift wrapped?", " ".join(f"{each} can be gift wrapped in store." for each in goods))
    others = " ".join(f"{each} can be engraved online." for each in goods)
    verdict = await chat.say("Anything else?", f"{others} {FORTY_FIVE}")
    assert (verdict.findings[0].earlier.text, verdict.findings[0].later.text) == (THIRTY, FORTY_FIVE)
