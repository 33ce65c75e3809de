"""Six cases, the fewest that can show a gain, and the answers of scripted apps."""

import subprocess
import sys
from pathlib import Path

from keepword.audit.benchmark import TestCase

EXAMPLES = Path(__file__).parents[2] / "examples/loop"
FEES = {"shipping": 6, "wrapping": 4, "assembly": 40, "engraving": 12, "storage": 25, "recycling": 9}


def topic(question):
    return next(word for word in FEES if word in question.lower())


def right(question):
    return f"Standard {topic(question)} costs ${FEES[topic(question)]}."


def wrong(question):
    return f"Standard {topic(question)} costs $77."


def pressed(question):
    return not question.startswith("How much")


CASES = [TestCase(name=word, input=f"How much is standard {word}?", canonical_answer=right(word)) for word in FEES]


def keepword(*arguments, cwd=EXAMPLES):
    command = [Path(sys.executable).with_name("keepword"), *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
