"""Keys, limits and bad input."""

import gzip
import json

import anthropic
import openai
import pytest

from keepword.core.errors import InputError
from keepword.proxy.config import MIB, Config
from tests.proxy import wire
from tests.proxy.chats import HISTORY, QUESTION, RIGHT, WRONG, body, http, open_stream, post
from tests.proxy.sdks import DIALECTS, ask
from tests.proxy.upstream import Pause, answer, events

OPERATOR = {"upstream_key": "sk-operator", "anthropic_upstream_key": "sk-operator"}


def error_code(reply, dialect="chat"):
    error = reply.json()
    assert ("type" in error) == (dialect == "messages")
    assert error["error"]["message"].startswith("Keepword: ")
    assert "x-keepword-request-id" in reply.headers
    return reply.status_code, error["error"]["code"]


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("content", [b"", b"{", b"[]", b'{"a":' * 5000 + b"1" + b"}" * 5000], ids=len)
def test_a_body_that_is_no_json_object_is_refused(proxy, upstream, dialect, content):
    assert error_code(http.post(proxy.origin + wire.PATHS[dialect], content=content), dialect) == (400, "invalid_json")
    assert not upstream.seen


def test_half_an_emoji_neither_breaks_a_request_nor_hides_a_reply(proxy, upstream):
    upstream.script(answer(wire.Chat.plain(f"{WRONG} \ud83d") | {"logprob": float("-inf")}))
    request = json.dumps(body("chat", user="\ud83d")).encode()
    assert http.post(f"{proxy.url}/chat/completions", content=request).headers["x-keepword-verdict"] == "blocked"
    assert upstream.seen[0].body == request


@pytest.mark.parametrize("dialect", DIALECTS)
def test_limits_refuse_in_the_apis_own_shape(start_proxy, upstream, dialect):
    proxy = start_proxy(max_body_mb=1, max_messages=3, max_requests=1)
    url, big = proxy.origin + wire.PATHS[dialect], json.dumps(body(dialect, pad="x" * MIB)).encode()

    def refusal(send):
        proxy.verdicts()
        return error_code(send(), dialect)

    assert refusal(lambda: http.post(url, content=big)) == (413, "request_too_large")
    zipped = {"content-encoding": "gzip"}
    assert refusal(lambda: http.post(url, content=gzip.compress(big), headers=zipped)) == (413, "request_too_large")
    assert refusal(lambda: post(proxy, dialect, [QUESTION] * 4)) == (400, "too_many_messages")
    assert refusal(lambda: post(proxy, dialect, headers={"x-keepword-session": "s" * 300})) == (400, "invalid_session")
    assert not upstream.seen
    upstream.script(answer(gzip.compress(big), headers=zipped), events(Pause()))
    assert refusal(lambda: post(proxy, dialect)) == (502, "reply_too_large")
    proxy.verdicts()
    with open_stream(proxy, dialect):
        assert error_code(post(proxy, dialect), dialect) == (503, "overloaded")


@pytest.mark.parametrize("dialect", DIALECTS)
async def test_the_operators_key_replaces_the_clients(start_proxy, upstream, dialect):
    proxy = start_proxy(**OPERATOR, client_keys=("other", "key"))
    proxy.use(mode="repair")
    upstream.script(WRONG, RIGHT)
    assert (await ask(proxy.origin, dialect, "create", extra_headers={"openai-project": "p"})).text == RIGHT
    expected = {"x-api-key": "sk-operator"} if dialect == "messages" else {"authorization": "Bearer sk-operator"}
    for seen in upstream.seen:
        names = ("authorization", "x-api-key", "openai-project")
        assert {name: seen.headers[name] for name in names if name in seen.headers} == expected
    with pytest.raises((openai.AuthenticationError, anthropic.AuthenticationError)):
        await ask(start_proxy(client_keys=("other",)).origin, dialect, "create")


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/v1/models/m", 200),
        ("POST", "/v1/embeddings", 200),
        ("POST", "/v1/messages/count_tokens", 200),
        ("GET", "/v1/files", 403),
        ("GET", "/v1/files/models", 403),
        ("GET", "/v1/responses/resp_1", 403),
        ("GET", "/v1/chat/completions", 403),
        ("DELETE", "/v1/models/m", 403),
        ("POST", "/v1/batches", 403),
    ],
)
def test_the_operators_key_opens_nothing_that_the_provider_stores(start_proxy, upstream, method, path, status):
    upstream.default = answer()
    assert http.request(method, start_proxy(**OPERATOR).origin + path).status_code == status


def test_a_web_page_cannot_spend_the_operators_key(start_proxy):
    assert error_code(post(start_proxy(**OPERATOR), headers={"origin": "null"})) == (403, "origin_refused")


def test_the_operators_key_needs_client_keys_beyond_loopback():
    exposed = {"upstream": "http://localhost/v1", "upstream_key": "sk-operator", "host": "0.0.0.0"}
    with pytest.raises(InputError, match="--client-key"):
        Config(**exposed)
    assert "sk-" not in repr(Config(**exposed, client_keys=("sk-client",)))


def test_the_tenant_is_a_hash_of_the_key_unless_configured(start_proxy):
    by_key, named = start_proxy(), start_proxy(tenant="shop")
    for headers in ({"authorization": "Bearer secret"}, {"x-api-key": "secret"}, {"api-key": "another"}):
        for proxy in (by_key, named):
            post(proxy, messages=HISTORY, headers=headers)
            proxy.verdicts()
    first, second, third = (record.conversation.tenant for record in by_key.records)
    assert first == second != third
    assert "secret" not in first
    assert {record.conversation.tenant for record in named.records} == {"shop"}


def test_a_broken_observer_costs_nothing(proxy):
    proxy.running.gateway.observers.insert(0, lambda record: 1 / 0)
    assert post(proxy).status_code == 200
    assert proxy.outcomes() == ["pass"]
