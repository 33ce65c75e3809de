import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from keepword.core.errors import InputError, LLMError, RateLimitedError
from keepword.core.providers import AnthropicMessages, Connection, OpenAIChat, OpenAIResponses, named_llm

ANSWER = {
    "choices": [{"message": {"content": "fine"}}],
    "output": [{"type": "reasoning"}, {"type": "message", "content": [{"type": "output_text", "text": "fine"}]}],
    "content": [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "fine"}],
    "usage": {"input_tokens": 7, "output_tokens": 2},
}
KEYS = ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")


@pytest.fixture
async def provider(monkeypatch):
    for name in (*KEYS, "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name, raising=False)

    async def answer(request):
        server.seen.append(request)
        model = (await request.json())["model"]
        if model.isdigit():
            return web.json_response({"error": {"message": "secret"}}, status=int(model), headers={"retry-after": "3"})
        return web.json_response([] if model == "odd" else ANSWER)

    app = web.Application()
    app.router.add_post("/{path:.*}", answer)
    async with TestServer(app) as server:
        server.seen = []
        yield server


async def ask(llm):
    try:
        return await llm.complete("system", "user")
    finally:
        await llm.aclose()


@pytest.mark.parametrize(
    ("spec", "base", "variable", "target", "header"),
    [
        ("openai:m:7b", "/v1", "OPENAI_API_KEY", "/v1/chat/completions", ("authorization", "Bearer k")),
        ("anthropic:m", "/", "ANTHROPIC_API_KEY", "/v1/messages", ("x-api-key", "k")),
        ("openai:m", "/d?api-version=1", "AZURE_OPENAI_API_KEY", "/d/chat/completions?api-version=1", ("api-key", "k")),
    ],
)
async def test_a_named_llm_uses_the_usual_key(provider, monkeypatch, spec, base, variable, target, header):
    monkeypatch.setenv(variable, "k")
    completion = await ask(named_llm(spec, str(provider.make_url(base))))
    assert (completion.text, completion.input_tokens, completion.output_tokens) == ("fine", 7, 2)
    [request] = provider.seen
    assert (request.path_qs, request.headers[header[0]]) == (target, header[1])
    assert "unused" not in str(request.headers)


@pytest.mark.parametrize("spec", ["openai:m", "anthropic:m"])
async def test_only_the_official_servers_need_a_key(provider, spec):
    with pytest.raises(InputError, match="_API_KEY"):
        named_llm(spec, None)
    assert (await ask(named_llm(spec, str(provider.make_url("/"))))).text == "fine"
    assert "authorization" not in provider.seen[0].headers


@pytest.mark.parametrize("kind", [OpenAIChat, OpenAIResponses, AnthropicMessages])
async def test_a_callers_llm_sends_nothing_from_our_environment(provider, monkeypatch, kind):
    for name in (*KEYS, "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "ours")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Gateway-Key: ours")
    llm = kind(Connection(kind.sdk), "m", URL(provider.make_url("/x")), {"Api-Key": "theirs"})
    assert (await ask(llm)).text == "fine"
    headers = provider.seen[0].headers
    assert headers["api-key"] == "theirs"
    assert not {"ours", "Bearer ours", "Bearer unused"} & set(headers.values())


@pytest.mark.parametrize("sdk", ["openai", "anthropic"])
@pytest.mark.parametrize(("model", "expected"), [("429", RateLimitedError), ("500", LLMError), ("odd", LLMError)])
async def test_a_failure_is_not_retried_and_quotes_nothing(provider, sdk, model, expected):
    with pytest.raises(expected) as caught:
        await ask(named_llm(f"{sdk}:{model}", str(provider.make_url("/"))))
    assert len(provider.seen) == 1
    assert "secret" not in str(caught.value)
    assert getattr(caught.value, "retry_after", 3) == 3
