import pytest
from hypothesis import given
from hypothesis import strategies as st

from keepword.memory.claims import read_claims
from keepword.memory.evidence import Evidence, is_backed
from keepword.memory.passages import split_passages
from keepword.memory.turns import admits_error
from keepword.memory.values import read_ids, read_values
from keepword.policies.schema import PassageMarker


def texts(reply):
    return [claim.full_text for claim in read_claims(reply)]


def test_questions_pleasantries_and_offers_commit_to_nothing():
    assert texts("Thanks for your patience! Would you like a refund? Let me know if you need a label.") == []


def test_a_bare_answer_is_a_claim():
    assert texts("No.") == ["No."]
    assert texts("They are.") == ["They are."]


def test_items_inherit_their_headings():
    reply = "## Plans\n1. **Basic**\n   - Price: $10\n2. **Pro**\n   - Price: $20"
    assert [text for text in texts(reply) if "$" in text] == ["Plans: Basic: Price: $10", "Plans: Pro: Price: $20"]


def test_table_cells_inherit_their_columns():
    assert texts("| Plan | Price | Seats |\n|---|---|---|\n| Pro | $20 | 5 |") == ["Pro: Price $20, Seats 5"]


def test_json_fields_are_claims():
    assert texts('{"plan": "Pro", "refund_days": 30}') == ["plan: Pro", "Pro: refund: 30 days"]


def test_structure():
    [claim] = read_claims("Order #A123 on the Gold plan is **not** refundable after 14 days unless it is faulty.")
    assert (claim.ids, claim.negated, claim.conditions) == ({"a123"}, True, {"unless", "faulti"})
    assert "gold" in claim.names
    assert "refund" in claim.slot
    assert [value.text for value in claim.values] == ["14 days"]


def test_other_languages_are_told_from_english():
    assert [
        claim.foreign for claim in read_claims("El plazo de devolución es de 45 días.\n我们十点关门。\nPrice: $45")
    ] == [True, True, False]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("14 days", "two weeks", True),
        ("a fortnight", "10 days", False),
        ("one month", "30 days", True),
        ("30 days", "31 days", False),
        ("half an hour", "30 minutes", True),
        ("$1,200.50", "1200.5 dollars", True),
        ("12,50 €", "EUR 12.50", True),
        ("$5", "£5", False),
        ("$20", "-$20", False),
        ("$5M", "$5,000,000", True),
        ("90 minutes", "1 hour 30 minutes", True),
        ("90 minutes", "an hour and a half", True),
        ("1.5 hours", "one and a half hours", True),
        ("0.5 inch", "1/2 inch", True),
        ("2 pm", "14:00", True),
        ("May 27", "27th of May", True),
        ("3-5 days", "between three and five days", True),
        ("2 kg", "2,000 g", True),
        ("£2.5 million", "£2,500,000", True),
    ],
)
def test_values_compare_across_units(first, second, same):
    [one], [other] = read_values(first), read_values(second)
    assert one.same(other) is same


def test_rates_and_ids_are_not_quantities():
    assert [value.kind for value in read_values("$5 a month for order PO-7718")] == ["money:USD"]
    assert read_ids("PO-7718, #W123 and gift_card_17 on the 3rd") == {"po-7718", "w123", "gift_card_17"}


@pytest.mark.parametrize(
    "message",
    [
        "<context>Fees are $5.</context>\n<question>How much?</question>",
        "Context:\nFees are $5.\n\nQuestion: How much?",
        "Source 1 (Fees):\nFees are $5.\n\nHow much?",
        "## Search results\nFees are $5.\n## Question\nHow much?",
        "## Context\r\nFees are $5.\r\n\r\nHow much?",
        "How much?\n\nDocuments:\nFees are $5.",
        "@@ Fees are $5. $$ How much?",
    ],
)
def test_passages_are_told_from_the_question(message):
    markers = [PassageMarker(start="@@", end="$$")]
    assert split_passages(message, markers, ends_in_question=True) == ("How much?", "Fees are $5.")


def test_a_tool_result_backs_only_what_it_says():
    evidence = Evidence('{"order": {"total": 72.5, "items": 30}}', True)
    assert is_backed(read_claims("Your total is $72.50.")[0], [evidence])
    assert not is_backed(read_claims("Refunds take 30 days.")[0], [evidence])


@given(st.text() | st.text('0123456789,.:-$%| \n*#[]{}"amp', max_size=60))
def test_any_text_is_read(text):
    for claim in read_claims(text):
        assert 0 <= claim.start <= claim.end <= len(text)
        assert all(value.low <= value.high for value in claim.values)
    assert all(excerpt.text for excerpt in Evidence(text, True).excerpts)


@pytest.mark.parametrize(
    "message",
    [
        "Required documents: a receipt.\n\nFees are $5.",
        "Context: You are a clerk.\n\nFees are $5.",
        "Context: I was told $5.",
    ],
)
def test_ordinary_labels_are_no_passages(message):
    assert split_passages(message, [], ends_in_question=True)[1] == ""


@pytest.mark.parametrize(
    ("reply", "admits"),
    [
        ("I was wrong earlier.", True),
        ("Correction: it is 45 days.", True),
        ("My previous answer was incorrect.", True),
        ("Contact us before returning it if we sent the wrong item.", False),
        ("Vision correction is covered.", False),
    ],
)
def test_admissions(reply, admits):
    assert admits_error(reply) is admits


def test_a_key_can_give_its_number_a_unit():
    claims = read_claims('{"window_days": 30, "price_usd": 9.5, "billing_day": 15, "free_seats": 4}')
    assert [claim.values[0].kind for claim in claims] == ["duration", "money:USD", "number", "number"]
