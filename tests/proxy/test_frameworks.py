"""Frameworks and the Node client, set up as docs/clients.md shows."""

import json
import shutil
import subprocess
import uuid
from pathlib import Path

import openai
import pytest

from tests.proxy.chats import AGAIN, GREETING, NOTICE, QUESTION, RIGHT, WRONG
from tests.proxy.upstream import PATIENCE, say

NODE = Path(__file__).with_name("node")


def test_langchain(proxy, upstream):
    langchain = pytest.importorskip("langchain_openai")
    llm = langchain.ChatOpenAI(model="scripted", base_url=proxy.url, api_key="key", include_response_headers=True)
    chat = llm.bind(extra_headers={"x-keepword-session": uuid.uuid4().hex})
    upstream.script(RIGHT, f"{GREETING} {WRONG}")
    first = chat.invoke(QUESTION["content"])
    assert (first.content, first.response_metadata["headers"]["x-keepword-verdict"]) == (RIGHT, "pass")
    assert "".join(chunk.content for chunk in chat.stream(AGAIN["content"])) == f"{GREETING} {NOTICE}"


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("model_class", ["OpenAIResponsesModel", "OpenAIChatCompletionsModel"])
async def test_the_agents_sdk_with_a_tool_loop(proxy, upstream, model_class, streamed):
    agents = pytest.importorskip("agents")
    agents.set_tracing_disabled(True)
    looked_up = []

    @agents.function_tool
    def look_up(order: str) -> str:
        looked_up.append(order)
        return "delivered"

    async def run(text):
        if not streamed:
            return (await agents.Runner.run(agent, text, run_config=config)).final_output
        result = agents.Runner.run_streamed(agent, text, run_config=config)
        async for _ in result.stream_events():
            pass
        return result.final_output

    proxy.use(mode="repair")
    upstream.script(say("", tool=True), RIGHT, say(WRONG, tool=True), RIGHT)
    settings = agents.ModelSettings(extra_headers={"x-keepword-session": uuid.uuid4().hex})
    config = agents.RunConfig(model_settings=settings)
    async with openai.AsyncOpenAI(base_url=proxy.url, api_key="key") as client:
        agent = agents.Agent("Support", model=getattr(agents, model_class)("scripted", client), tools=[look_up])
        assert [await run(QUESTION["content"]), await run(AGAIN["content"])] == [RIGHT, RIGHT]
    assert looked_up == ["A1"]
    assert proxy.outcomes() == ["unchecked", "pass", "repaired"]


@pytest.mark.skipif(
    not (shutil.which("node") and (NODE / "node_modules").is_dir()), reason="needs `npm install` in tests/proxy/node"
)
def test_the_node_client(proxy, upstream):
    upstream.script(RIGHT, f"{GREETING} {WRONG}", f"{GREETING} {WRONG}")
    command = ["node", NODE / "chat.js", proxy.url, uuid.uuid4().hex]
    printed = subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=PATIENCE).stdout
    assert json.loads(printed) == {"verdict": "pass", "texts": [RIGHT, *[f"{GREETING} {NOTICE}"] * 2]}
