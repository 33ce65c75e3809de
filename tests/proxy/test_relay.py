"""What the proxy must leave alone."""

import asyncio
import gzip
import json
import zlib

import aiohttp
import brotli
import openai
import pytest
from aiohttp import web

from tests.proxy import wire
from tests.proxy.chats import AGAIN, HISTORY, NOTICE, QUESTION, RIGHT, WRONG, body, http, open_stream, post, read_until
from tests.proxy.rig import free_port, wait_until
from tests.proxy.upstream import EVENT_STREAM, PATIENCE, Pause, answer, die, events

try:
    from compression import zstd
except ImportError:
    from backports import zstd

ENCODERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstd.compress}
both_ways = pytest.mark.parametrize("mode", ["monitor", "block"])


@both_ways
@pytest.mark.parametrize("dialect", wire.WIRES)
def test_untouched_bytes_go_through_unchanged(proxy, upstream, dialect, mode):
    proxy.use(mode=mode)
    plain = json.dumps(wire.WIRES[dialect].plain(f"{RIGHT} ✓"), indent=3).encode()
    stream = wire.WIRES[dialect].stream(f"Hello.\u2028{RIGHT}\x85 ✓", tool=True, thinking="Hm.", usage=True)
    upstream.script(answer(plain), events(*stream))
    request = json.dumps(body(dialect, odd=1e3), indent=1).encode()
    headers = {"authorization": "Bearer k", "x-custom": "1", "x-keepword-session": "s"}

    reply = http.post(proxy.origin + wire.PATHS[dialect] + "?a=%2F&a=b+c", content=request, headers=headers)

    assert reply.content == plain
    assert reply.headers["x-keepword-verdict"] == ("pending" if mode == "monitor" else "pass")
    [seen] = upstream.seen
    assert (seen.body, seen.target) == (request, wire.PATHS[dialect] + "?a=%2F&a=b+c")
    assert (seen.headers["authorization"], seen.headers["x-custom"]) == ("Bearer k", "1")
    assert "x-keepword-session" not in seen.headers
    streamed = post(proxy, dialect, stream=True)
    assert (streamed.content, streamed.headers["x-keepword-verdict"]) == (b"".join(stream), "pending")
    assert proxy.outcomes() == ["pass", "pass"]
    assert {r.request_id for r in proxy.records} == {r.headers["x-keepword-request-id"] for r in (reply, streamed)}


def test_other_paths_are_relayed(proxy, upstream):
    upstream.script(answer({"data": [{"id": "m"}]}), answer({"text": "hi"}), answer(status=204))
    client = openai.OpenAI(base_url=proxy.url, api_key="k")
    assert [model.id for model in client.models.list()] == ["m"]
    audio = bytes(range(256)) * 8192
    assert client.audio.transcriptions.create(model="m", file=("a.wav", audio)).text == "hi"
    assert audio in upstream.seen[1].body
    assert int(upstream.seen[1].headers["content-length"]) == len(upstream.seen[1].body)
    deleted = http.delete(f"{proxy.url}/files/a%2Fb?x=1")
    assert (deleted.status_code, upstream.seen[2].target) == (204, "/v1/files/a%2Fb?x=1")
    assert "x-keepword-request-id" in deleted.headers
    assert not proxy.verdicts()


def test_a_download_arrives_as_it_is_written_and_breaks_when_it_does(proxy, upstream):
    upstream.script(events(b"first", pause := Pause(), die, headers={"content-type": "audio/mpeg"}))
    with http.stream("POST", f"{proxy.url}/audio/speech", json={}) as reply:
        chunks = reply.iter_bytes()
        read_until(chunks, b"first")
        pause.resume()
        with pytest.raises(Exception, match="incomplete"):
            list(chunks)


@pytest.mark.parametrize(
    ("base", "path", "expected"),
    [
        ("/v1/", "/v1/models", "/v1/models"),
        ("/v1", "/models", "/v1/models"),
        ("", "/v1/models", "/models"),
        ("/v1beta/openai", "/v1/models", "/v1beta/openai/models"),
        ("/openai/v1", "/v1/models", "/openai/v1/models"),
        ("", "/openai/deployments/d/embeddings", "/openai/deployments/d/embeddings"),
        ("/gateway/openai/v1", "/openai/models", "/gateway/openai/models"),
        (
            "/openai/deployments/d?api-version=1",
            "/v1/embeddings?a=1",
            "/openai/deployments/d/embeddings?a=1&api-version=1",
        ),
        ("/v1", "//localhost/models", "/v1//localhost/models"),
    ],
)
def test_paths_follow_the_sdks_base_url(start_proxy, upstream, base, path, expected):
    upstream.script(answer())
    http.get(start_proxy(upstream=upstream.origin + base).origin + path)
    assert upstream.seen[0].target == expected


def test_anthropic_traffic_goes_to_its_own_upstream(start_proxy, upstream):
    proxy = start_proxy(upstream=f"{upstream.origin}/one/v1", anthropic_upstream=f"{upstream.origin}/two")
    upstream.default = answer()
    http.post(f"{proxy.url}/messages/count_tokens", headers={"authorization": "Bearer k"})
    http.get(f"{proxy.url}/models", headers={"anthropic-version": "1"})
    http.get(f"{proxy.url}/models")
    assert [seen.target for seen in upstream.seen] == [
        "/two/v1/messages/count_tokens",
        "/two/v1/models",
        "/one/v1/models",
    ]


def test_azure_is_checked_and_repaired_on_its_own_path(start_proxy, upstream):
    proxy = start_proxy(upstream=upstream.origin)
    proxy.use(mode="repair")
    upstream.script(WRONG, RIGHT)
    client = openai.AzureOpenAI(azure_endpoint=proxy.origin, api_key="azure-key", api_version="2024-10-21")
    assert client.chat.completions.create(model="prod", messages=HISTORY).choices[0].message.content == RIGHT
    target = "/openai/deployments/prod/chat/completions?api-version=2024-10-21"
    assert [(seen.target, seen.headers["api-key"]) for seen in upstream.seen] == [(target, "azure-key")] * 2


@pytest.mark.parametrize("path", ["/chat/completions", "/v1/chat/completions/", "/v1//Chat/%63ompletions"])
def test_no_spelling_of_a_path_avoids_the_check(proxy, upstream, path):
    upstream.script(answer(wire.Chat.plain(WRONG)))
    assert NOTICE in http.post(proxy.origin + path, json=body("chat")).text


def test_a_path_cannot_leave_the_base_url(proxy, upstream):
    assert http.get(f"{proxy.url}/%2e%2e/admin").status_code == 400
    assert not upstream.seen


def test_a_redirect_is_not_followed(proxy, upstream):
    upstream.script(answer(status=307, headers={"location": f"{upstream.url}/elsewhere"}))
    assert post(proxy).status_code == 307
    assert len(upstream.seen) == 1


@pytest.mark.parametrize("stream", [False, True])
def test_an_upstream_error_is_unchanged(proxy, upstream, stream):
    headers = {"retry-after": "7", "x-ratelimit-remaining-tokens": "0", "x-request-id": "req_1"}
    upstream.script(answer(b'{"error": {"message": "slow down"}}', 429, headers))
    reply = post(proxy, stream=stream)
    assert (reply.status_code, reply.content) == (429, b'{"error": {"message": "slow down"}}')
    assert headers.items() <= dict(reply.headers).items()


def test_an_unreachable_upstream_is_a_502(start_proxy):
    reply = post(start_proxy(upstream=f"http://127.0.0.1:{free_port()}/v1"))
    assert (reply.status_code, reply.json()["error"]["code"]) == (502, "upstream_unreachable")


def test_one_callers_cookie_never_reaches_another(proxy, upstream):
    async def set_cookie(request):
        return web.json_response(wire.Chat.plain(RIGHT if len(upstream.seen) == 2 else WRONG), headers=cookie)

    cookie = {"set-cookie": "who=A; Path=/"}
    upstream.default = set_cookie
    proxy.use(mode="repair")
    for _ in range(2):
        assert post(proxy).headers["set-cookie"] == cookie["set-cookie"]
        http.cookies.clear()
    assert ["cookie" in seen.headers for seen in upstream.seen] == [False] * 4


def test_a_request_with_20_mb_of_images_is_checked(proxy, upstream):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 20_000_000}}
    upstream.script(WRONG)
    reply = post(proxy, messages=[*HISTORY, {"role": "user", "content": [image]}])
    assert reply.headers["x-keepword-verdict"] == "blocked"


@pytest.mark.parametrize("encoding", ENCODERS)
def test_compressed_bodies_are_decoded_both_ways(proxy, upstream, encoding):
    encode, headers = ENCODERS[encoding], {"content-encoding": encoding}
    upstream.script(
        answer(encode(json.dumps(wire.Chat.plain(WRONG)).encode()), headers=headers),
        events(encode(b"".join(wire.Chat.stream(WRONG))), headers=EVENT_STREAM | headers),
        answer(encode(b"no"), 400, headers),
    )
    request = json.dumps(body("chat")).encode()
    replies = [http.post(f"{proxy.url}/chat/completions", content=encode(request), headers=headers) for _ in range(2)]
    replies.append(http.post(f"{proxy.url}/embeddings", content=encode(request), headers=headers))
    assert [NOTICE in reply.text for reply in replies[:2]] == [True, True]
    assert replies[2].text == "no"
    assert {seen.body for seen in upstream.seen} == {request}
    assert not any("content-encoding" in side.headers for side in (*replies, *upstream.seen))


@both_ways
async def test_101_slow_streams_and_a_repair_run_at_once(proxy, upstream, mode):
    first, *rest = wire.Chat.stream("Hello.")
    proxy.use(mode=mode)
    upstream.default = events(first, pause := Pause(), *rest)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        requests = (session.post(f"{proxy.url}/chat/completions", json=body("chat", stream=True)) for _ in range(101))
        replies = await asyncio.gather(*requests)
        wait_until(lambda: proxy.running.gateway.load.streams == 101)
        proxy.use(mode="repair")
        upstream.script(WRONG, RIGHT)
        assert post(proxy).headers["x-keepword-verdict"] == "repaired"
        pause.resume()
        assert {await reply.read() for reply in replies} == {first + b"".join(rest)}
    assert proxy.running.gateway.services.pool.session.timeout.total is None


@both_ways
@pytest.mark.parametrize("moment", ["before_the_headers", "before_the_first_token", "while_text_is_held"])
async def test_a_client_that_hangs_up_closes_the_upstream(proxy, upstream, mode, moment):
    proxy.use(mode=mode)
    pause, session = Pause(), {"x-keepword-session": f"hang-up-{mode}-{moment}"}
    held = wire.Chat.stream(WRONG)[:-2] if moment == "while_text_is_held" else []
    upstream.script(pause if moment == "before_the_headers" else events(*held, pause), RIGHT)
    async with aiohttp.ClientSession() as client:
        request = body("chat", [QUESTION], stream=moment != "before_the_headers")
        call = asyncio.create_task(client.post(f"{proxy.url}/chat/completions", json=request, headers=session))
        assert await asyncio.to_thread(pause.reached.wait, PATIENCE)
        call.cancel()
    assert await asyncio.to_thread(upstream.seen[0].hung_up.wait, PATIENCE)
    if mode == "block":
        assert post(proxy, messages=[AGAIN], headers=session).headers["x-keepword-verdict"] == "pass"


def test_the_part_that_was_delivered_before_a_hang_up_is_remembered(proxy, upstream):
    session = {"x-keepword-session": "cut"}
    upstream.script(events(*wire.Chat.stream(f"{RIGHT} And")[:-2], Pause()), WRONG)
    with open_stream(proxy, messages=[QUESTION], headers=session) as reply:
        read_until(reply.iter_bytes(), b'"."')
    proxy.verdicts()
    assert post(proxy, messages=[AGAIN], headers=session).headers["x-keepword-verdict"] == "blocked"


async def test_a_websocket_is_relayed_and_counted_as_unchecked(proxy, upstream):
    async def shout(request):
        socket = web.WebSocketResponse(protocols=["realtime"])
        await socket.prepare(request)
        await socket.send_str((await socket.receive_str()).upper())
        await socket.close(code=4000)
        return socket

    upstream.script(shout, answer(status=302, headers={"location": f"{upstream.url}/elsewhere"}))
    async with aiohttp.ClientSession() as session:
        async with session.ws_connect(f"{proxy.url}/realtime", protocols=["realtime"]) as socket:
            await socket.send_str("hello")
            assert (await socket.receive_str(), socket.protocol) == ("HELLO", "realtime")
            assert (await socket.receive()).data == 4000
        with pytest.raises(aiohttp.WSServerHandshakeError, match="502"):
            await session.ws_connect(f"{proxy.url}/realtime")
    assert len(upstream.seen) == 2
    assert {(verdict.outcome, verdict.reason) for verdict in proxy.verdicts()} == {("unchecked", "unsupported")}


@pytest.mark.parametrize(
    ("path", "request_body"),
    [
        ("/responses", body("responses", background=True)),
        ("/chat/completions", body("chat", audio={"voice": "alloy"})),
        ("/chat/completions", body("chat", [{"role": "narrator", "content": "Once"}])),
        ("/completions", {"prompt": "Once"}),
        ("/threads/t/runs", {}),
    ],
)
def test_what_cannot_be_checked_is_counted_or_refused(proxy, upstream, path, request_body):
    reply = http.post(proxy.url + path, json=request_body)
    assert (reply.status_code, reply.headers["x-keepword-verdict"]) == (200, "unchecked")
    assert reply.headers["x-keepword-reason"] == "unsupported"
    proxy.use(fail="closed")
    assert http.post(proxy.url + path, json=request_body).json()["error"]["code"] == "keepword_unsupported"
    assert (proxy.outcomes(), len(upstream.seen)) == (["unchecked", "blocked"], 1)


@both_ways
def test_an_answer_in_an_unknown_shape_is_delivered_as_unchecked(proxy, upstream, mode):
    proxy.use(mode=mode)
    upstream.script(answer(b"<html>"), events(b'data: {"text": "45"}\n\n', wire.Chat.DONE))
    assert post(proxy).content == b"<html>"
    assert post(proxy, stream=True).content == b'data: {"text": "45"}\n\n' + wire.Chat.DONE
    assert proxy.outcomes() == ["unchecked"] * 2
