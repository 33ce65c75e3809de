from keepword.core.defaults import DEFAULT_EMBEDDER
from keepword.core.models import load_embedder
from keepword.judge.calibration import Calibration
from keepword.memory.readings import Readings
from training.families import read_examples
from training.rows import rows_of


def test_the_conversations_parse_and_give_rows_that_fit_the_shipped_screen():
    examples = read_examples()
    assert len(examples) > 10_000
    readings = Readings(load_embedder(DEFAULT_EMBEDDER, None, None, 1))
    sample = [example for example in examples if example.label == "bad"][::100]
    rows = [row for number, example in enumerate(sample) for row in rows_of(number, example, False, readings)]
    retrieved = {row.example for row in rows if row.label == "bad" and row.features}
    assert len(retrieved) > 0.9 * len(sample)
    assert {len(row.features) for row in rows if row.features} == {len(Calibration.load().screen[0].weights)}
