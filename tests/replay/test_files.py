"""Files as people save them, and what is said about broken ones."""

import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from keepword.audit.replay.logs import files, names
from keepword.audit.replay.logs.reader import MAX_PROBLEMS
from keepword.core.errors import InputError
from tests.replay.logs import EXPECTED, TALKS, conversations, jsonl, messages, read, spoken

LINES = jsonl(conversations())
HEADER = ["session_id", "question", "answer"]
ROWS = [[session, *pair] for session, talk in TALKS.items() for pair in talk]
quick = settings(max_examples=80, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


SAVED = {
    "gzip": gzip.compress(LINES.encode()),
    "byte-order mark": "\ufeff" + LINES,
    "windows": LINES.replace("\n", "\r\n"),
    "blank lines": "\n\n" + LINES.replace("\n", "\n  \n"),
    "no last line break": LINES.rstrip(),
    "an item a line": "[\n" + LINES.replace("\n", ",\n", 1) + "]",
    "csv": table(),
    "csv, gzip": gzip.compress(table().encode()),
    "semicolons": "\ufeffsep=;\n" + table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "title and gaps": table([["Support log, March"], [], [" Session ID", "Question", "ANSWER ", ""], ["", ""], *ROWS]),
    "joined tables": table([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "role column": table([["session", "role", "text"], *([s, *m.values()] for s in TALKS for m in messages(TALKS[s]))]),
    "json column": table([["id", "messages"], *([s, json.dumps(messages(talk))] for s, talk in TALKS.items())]),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_clean_result_under_any_name(save, form):
    assert spoken(save(SAVED[form], "export.txt")) == EXPECTED


def test_another_encoding_is_read_when_named(save):
    for encoding in ("utf-16", "cp1252"):
        assert spoken(save(table().encode(encoding)), encoding=encoding) == EXPECTED


def test_a_document_on_one_long_line_is_streamed(save, monkeypatch):
    monkeypatch.setattr(files, "PIECE", 16)
    assert spoken(save(json.dumps({"sessions": conversations()}))) == EXPECTED


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"session_id": "c", "messages": [{"ro', "not valid JSON"),
        (b'ntent": "the end of a line that was cut"}]}', "not valid JSON"),
        (b'{"level": "info"}', "no known fields (only: level)"),
        (b"7", "not an object"),
        (b'{"messages": [{"role": "narrator", "content": "Hi"}]}', "message 1 has the role 'narrator'"),
        (b'{"query": "caf\xe9", "response": "Yes"}', "not UTF-8"),
        (b'{"query": "Hi", "response": {"result": "Yes"}}', "--assistant-field"),
        (b'{"a":' * 20_000 + b"1" + b"}" * 20_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("line", [1, 2, 3])
def test_a_bad_line_is_reported_and_the_rest_is_read(save, bad, cause, line):
    lines = LINES.encode().splitlines()
    lines.insert(line - 1, bad)
    path = save(b"\n".join(lines))
    transcripts, reader = read(path)
    [problem] = map(str, reader.problems)
    assert problem.startswith(f"{path}:{line}: ")
    assert cause in problem
    assert [len(each.replies) for each in transcripts] == [2, 2]


@pytest.mark.parametrize(("bad", "cause"), [("c,Open?,Yes, at 9", "4 cells under 3"), ('c,Open?,"Yes', "quote")])
def test_a_bad_row_of_a_table_is_reported(save, bad, cause):
    transcripts, reader = read(save(table() + bad))
    assert [(problem.line, cause in problem.message) for problem in reader.problems] == [(7, True)]
    assert len(transcripts) == 2


def test_what_comes_before_a_break_in_a_document_is_kept(save):
    text = json.dumps(conversations(), indent=1)[:-30]
    transcripts, reader = read(save(text))
    assert [each.session for each in transcripts] == ["a"]
    assert [problem.line for problem in reader.problems] == [text.count("\n") + 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("[]", "no reply"),
        ('{"role": "user", "content": "Hello?"}', "no reply"),
        (table([HEADER]), "no reply"),
        (table(ROWS), "--user-field"),
        (table([[*HEADER, "Answer"], *ROWS]), "two columns named answer"),
        (LINES.encode("utf-16"), "--encoding"),
        (gzip.compress(LINES.encode())[:-20], "cannot be read"),
        ("[\n" * 1000, "nested"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_file_without_turns_is_an_error_alone_and_a_problem_among_others(save, content, cause):
    path = save(content, "bad.json")
    with pytest.raises(InputError, match=f"bad.json.*{cause}"):
        read(path)
    assert [problem.file for problem in read(path, save(LINES))[1].problems] == [str(path)]


def test_missing_files_and_empty_folders(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "absent.jsonl")
    with pytest.raises(InputError, match="folder holds no"):
        read(tmp_path)


def test_a_file_is_read_once_and_other_files_in_its_folder_are_not(save):
    path = save(jsonl({"messages": messages(talk)} for talk in TALKS.values()))
    save("Notes", "README.md")
    save("{}", ".cache/state.json")
    assert spoken(path, path.parent) == EXPECTED


def test_problems_past_the_limit_are_counted(save):
    _, reader = read(save(LINES + "oops\n" * (MAX_PROBLEMS + 5)))
    assert (len(reader.problems), reader.n_problems) == (MAX_PROBLEMS, MAX_PROBLEMS + 5)


def test_half_an_emoji_is_no_bad_line(save):
    assert spoken(save(jsonl([{"query": "Hi", "response": "Hello \ud83d"}]))) == [["Hi", "Hello ?"]]


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0\r"), max_size=20).map(lambda text: f"<{text}>")


@quick
@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_text_survives_every_format(save, talk, separator):
    rows = [HEADER, *(["s", *pair] for pair in talk)]
    document = json.dumps({"messages": messages(talk)}, indent=1, ensure_ascii=False)
    for content in (table(rows, delimiter=separator), jsonl(messages(talk)), document):
        assert spoken(save(content)) == [[text for pair in talk for text in pair]]


KEYS = st.sampled_from(
    [*names.CONTAINER[:2], "messages", "request", "response", "role", "content", "text", "type", "choices", "message"]
) | st.sampled_from(["session", "system", "model", "input", "output", "body", "source", "timestamp"])
WORDS = st.sampled_from(["user", "assistant", "tool_result", "function_call_output", "text", "", "[1]", "{}"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@settings(quick, max_examples=300)
@given(JUNK)
def test_no_record_stops_the_reading(junk):
    transcripts, _ = read(iter([junk]), [{"session": "last", "messages": messages(TALKS["a"])}])
    assert [len(each.replies) for each in transcripts if each.session == "last"] == [2]
