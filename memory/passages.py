"""Separates retrieved passages from the instructions or the question around them."""

import re
from collections.abc import Sequence

from keepword.policies.schema import PassageMarker

_NOUN = (
    r"(?:context|sources?|documents?|docs|passages?|articles|excerpts|references|snippets"
    r"|(?:search|retrieval)[ _]results?|knowledge[ _]base)"
)
_TAGGED = re.compile(rf"<(?P<tag>(?:retrieved[_-])?{_NOUN})\b[^<>]*>(?P<body>.*?)(?:</(?P=tag)>|\Z)", re.I | re.S)
_TITLE = rf"(?:(?:retrieved|relevant|related|reference|source|help|cent(?:re|er)|knowledge|base) ){{0,3}}{_NOUN}"
_HEADED = re.compile(
    rf"^(?:(?:#+ |\*\*){_TITLE}:?\**:?[ \t\r]*$"  # a Markdown heading
    rf"|{_TITLE}(?: \[?\d+\]?(?: \([^\n]*\))?)?:(?! you\b)"  # a label, numbered or not
    r"|context information is below)",  # LlamaIndex
    re.I | re.M,
)
_RESUMES = re.compile(
    r"^(?:#+ |\*\*)?(?:(?:\w+ )?(?:question|query)|instructions|rules|guidelines)\**(?::\**|[ \t\r]*$)", re.I | re.M
)
_LAST_PARAGRAPH = re.compile(r"(.*)\n\r?\n(.+)", re.S)
_QUESTION_TAG = re.compile(r"</?(?:question|query|user_query)>", re.I)


def split_passages(text: str, markers: Sequence[PassageMarker], *, ends_in_question: bool) -> tuple[str, str]:
    """A system or user message as (its own text, the passages in it)."""
    passages = []
    for marker in markers:
        kept, *opened = text.split(marker.start)
        for part in opened:
            body, _, rest = part.partition(marker.end) if marker.end else (part, "", "")
            passages.append(body)
            kept += rest
        text = kept
    passages += [found["body"] for found in _TAGGED.finditer(text)]
    text = _TAGGED.sub("", text)
    if heading := _HEADED.search(text):
        body, rest = text[heading.end() :], ""
        if resumes := _RESUMES.search(body):
            body, rest = body[: resumes.start()], body[resumes.end() :]
        elif (level := heading[0].count("#")) and (section := re.search(rf"^#{{1,{level}}} ", body, re.M)):
            body, rest = body[: section.start()], body[section.start() :]
        elif ends_in_question and not text[: heading.start()].strip():
            split = _LAST_PARAGRAPH.fullmatch(body.rstrip())
            body, rest = split.groups() if split else ("", body)  # alone, it is the user who is giving context
        passages.append(body)
        text = text[: heading.start()] + rest
    return _QUESTION_TAG.sub("", text).strip(), "\n\n".join(passages).strip()
