"""Requests of each API read as the same neutral conversation."""

import pytest

from keepword.proxy.dialects import Chat, Messages, Responses


def text(value, kind="text"):
    return {"type": kind, "text": value}


REQUESTS = [
    Chat(
        {
            "messages": [
                {"role": "developer", "content": "Be brief."},
                {"role": "user", "content": [text("My total?"), {"type": "image_url", "image_url": {"url": "x"}}]},
                {"role": "assistant", "content": "Let me see.\n\nOne moment.", "tool_calls": [{"id": "c"}]},
                {"role": "tool", "tool_call_id": "c", "content": "72"},
                {"role": "user", "content": "Well?"},
            ]
        }
    ),
    Responses(
        {
            "instructions": "Be brief.",
            "input": [
                {"role": "user", "content": [text("My total?", "input_text"), {"type": "input_image"}]},
                {"type": "reasoning", "summary": [text("Hm.", "summary_text")]},
                {"type": "message", "role": "assistant", "content": [text("Let me see.", "output_text")]},
                {"type": "web_search_call"},
                {"role": "assistant", "content": "One moment."},
                {"type": "function_call", "call_id": "c", "arguments": "{}"},
                {"type": "function_call_output", "call_id": "c", "output": "72"},
                {"role": "user", "content": "Well?"},
            ],
        }
    ),
    Messages(
        {
            "system": [text("Be brief.")],
            "messages": [
                {"role": "user", "content": [text("My total?"), {"type": "image", "source": {}}]},
                {
                    "role": "assistant",
                    "content": [
                        {"type": "thinking", "thinking": "Hm."},
                        text("Let me"),
                        text(" see."),
                        {"type": "server_tool_use"},
                        text("One moment."),
                        {"type": "tool_use", "id": "c", "input": {}},
                    ],
                },
                {"role": "user", "content": [{"type": "tool_result", "content": [text("72")]}, text("Well?")]},
            ],
        }
    ),
]


@pytest.mark.parametrize("asked", REQUESTS, ids=lambda asked: asked.name)
def test_a_tool_loop(asked):
    assert [(message.role, message.text) for message in asked.instructions() + asked.messages()] == [
        ("system", "Be brief."),
        ("user", "My total?"),
        ("assistant", "Let me see.\n\nOne moment."),
        ("tool", "72"),
        ("user", "Well?"),
    ]


@pytest.mark.parametrize(
    "block",
    [
        {"type": "document", "source": {"type": "text", "data": "Passage."}},
        {"type": "document", "source": {"type": "content", "content": [text("Passage.")]}},
        {"type": "search_result", "source": "help centre", "content": [text("Passage.")]},
        {"type": "tool_result", "content": [{"type": "search_result", "content": [text("Passage.")]}]},
    ],
)
def test_anthropics_passages_are_evidence(block):
    [message] = Messages({"messages": [{"role": "user", "content": [block]}]}).messages()
    assert (message.role, message.text) == ("tool", "Passage.")
