from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keepword.memory.segment import MAX_SEGMENT, Segmenter, segments

PIECES = [
    *["a", "B", "5", "No", "e.g", "Dr", "好", "。", ".", ".", "!", "?", ")", '"', "*", "|", "-", "`", "```", "~~~"],
    *["<think>", "</think>", "<thi", " ", " ", "\n", "\r\n", "\u2028", "x" * 400, "word " * 90],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


def sentences(text):
    return [segment.text.strip() for segment in segments(text) if segment.text.strip()]


@pytest.mark.parametrize(
    "sentence",
    [
        "It costs $1,200.50 in all.",
        "Bring ID, e.g. A passport.",
        "Take bus No. 5 to the end.",
        "Ask Dr. Lee or Alan E. Nourse.",
        "We open at 9 a.m. Monday to Friday.",
        "1. Fill in the form.",
        "**Yes.**",
        "No.",
        "Choose plan B.",
    ],
)
def test_no_false_sentence_end(sentence):
    assert sentences(f"{sentence} Then stop.") == [sentence, "Then stop."]


def test_chinese_full_stops_need_no_space():
    assert sentences("我们十点关门。欢迎光临!") == ["我们十点关门。", "欢迎光临!"]


def test_code_and_reasoning_are_no_sentences():
    text = "<think>It is 45. Or not.</think>It is 30.\n```py\nx = 1. Y\n```\nDone."
    assert sentences(text) == ["It is 30.", "Done."]


def test_an_open_code_block_is_not_held():
    segmenter, text = Segmenter(), "Run this:\n```\n" + "print(1)\n" * 500
    segmenter.feed(text)
    assert segmenter.settled == len(text)


@given(TEXTS, st.lists(st.integers(0, 3000), max_size=12))
def test_cuts_change_nothing_and_held_text_is_bounded(text, cuts):
    segmenter, found, settled = Segmenter(), [], 0
    for start, end in pairwise(sorted({0, len(text), *(cut % (len(text) + 1) for cut in cuts)})):
        new = segmenter.feed(text[start:end])
        assert all(segment.start >= settled for segment in new)
        found, settled = found + new, segmenter.settled
        assert end - settled <= MAX_SEGMENT
    assert found + segmenter.close() == segments(text)


@given(TEXTS)
def test_one_character_at_a_time(text):
    segmenter = Segmenter()
    found = [segment for char in text[:1500] for segment in segmenter.feed(char)] + segmenter.close()
    assert found == segments(text[:1500])
    assert all(text[segment.start : segment.end] == segment.text for segment in found)


@pytest.mark.parametrize("opening", ["Run this: ```bash\n", "1. ```bash\n", "```py\nprint('```')\n"])
def test_prose_resumes_after_any_code_block(opening):
    assert sentences(f"{opening}ls\n```\nIt is 45 days.")[-1] == "It is 45 days."
