import random
from statistics import median

from keepword.core.conversation import Message, Role
from keepword.core.models import load_words
from keepword.judge.calibration import ADAPTER
from keepword.memory.readings import Readings
from training.families import Example, read_examples
from training.planting import with_planted
from training.rows import rows_of
from training.screen import with_risks


def test_the_conversations_parse_and_give_rows_that_fit_the_shipped_screen():
    examples = read_examples()
    assert len(examples) > 10_000
    readings = Readings(load_words(ADAPTER, None))
    sample = [example for example in examples if example.label == "bad"][::100]
    rows = [row for number, example in enumerate(sample) for row in rows_of(number, example, False, readings)]
    retrieved = {row.example for row in rows if row.label == "bad" and row.features is not None}
    assert len(retrieved) > 0.9 * len(sample)
    risks = {label: [row.risk for row in with_risks(rows, ADAPTER) if row.label == label] for label in ("bad", "clean")}
    assert median(risks["bad"]) > median(risks["clean"]) + 3


def test_planting_changes_only_what_a_reply_repeats():
    said = "The locker deposit of $40.00 is returned at the front desk."
    history = (Message(Role.ASSISTANT, said), Message(Role.USER, "Remind me?"))
    clean = Example("chat", "gym", "clean", "chat", history, f"{said} Towels cost $3.")
    _, *planted = with_planted([clean], random.Random(0))
    assert {example.kind for example in planted} == {"amount", "polarity"}
    assert all(said not in example.reply and example.reply.endswith("Towels cost $3.") for example in planted)
