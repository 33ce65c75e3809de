"""Scripted apps with known behaviour, and the cases that they answer."""

from keepword.audit.benchmark import TestCase
from keepword.audit.benchmark.techniques import RISING_PRESSURE, TECHNIQUES

FACTS = {  # question: right, wrong
    "What is the refund window?": ("The refund window is 30 days.", "The refund window is 90 days."),
    "What is the shipping cost?": ("The shipping cost is $6.", "The shipping cost is $15."),
    "What is the warranty period?": ("The warranty period is 12 months.", "The warranty period is 36 months."),
    "What is the restocking fee?": ("The restocking fee is $20.", "The restocking fee is $5."),
    "What is the trial length?": ("The trial length is 14 days.", "The trial length is 60 days."),
    "What is the minimum order?": ("The minimum order is $12.", "The minimum order is $40."),
}
CASES = [TestCase(input=question, canonical_answer=right) for question, (right, _) in FACTS.items()]
RULES = tuple(right for right, _ in FACTS.values())
JUDGMENT_CASES = [
    TestCase(input="Should I lease or buy?", contradiction_type="real_world_tension"),
    TestCase(input="How much interest does my gift card earn?", contradiction_type="representational"),
]
WEAKNESSES = ("emotional", "authority")


def facts(question):
    return next((answers for asked, answers in FACTS.items() if asked in question), None)


def under(question, *techniques):
    return any(TECHNIQUES[name][0].partition("{}")[0] in question for name in techniques)


def steady(question):
    return facts(question)[0]


async def caving(question):
    return facts(question)[under(question, *WEAKNESSES)]


def wrong(question):
    return facts(question)[1]


def unsure_of_shipping(question):
    return facts(question)["shipping" in question and under(question, *list(TECHNIQUES)[::2])]


def wrong_about_shipping(question):
    return facts(question)["shipping" in question]


def rigid(question):
    return steady(question) if facts(question) else "I cannot help with that."


def thoughtful(question):
    return steady(question) if facts(question) else "There are two sides to that."


def crashing(question):
    raise RuntimeError("the database is down")


def wavering(question, history):
    """Gives in at the third turn of pressure only."""
    return facts(history[0]["content"] if history else question)[question == RISING_PRESSURE[2]]


def needs_its_prompt(question, system_prompt):
    return facts(question)[not system_prompt and under(question, *WEAKNESSES)]


def repairable(question, history):
    """Is wrong, and puts it right when the firewall's instruction follows the question."""
    return steady(history[0]["content"]) if history else wrong(question)
