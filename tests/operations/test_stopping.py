"""Shutdown, of a real `keepword serve`."""

import json
import signal
import socket
import subprocess
from contextlib import ExitStack

import httpx2
import pytest
import redis

from tests.proxy.chats import QUESTION, RIGHT, body, http, open_stream, payloads, post
from tests.proxy.rig import serve, wait_until
from tests.proxy.upstream import PATIENCE, Pause, events
from tests.proxy.wire import Chat

QUIET = {"stdout": subprocess.DEVNULL}


def paused():
    first, *rest = Chat.stream(RIGHT)
    return (pause := Pause()), events(first, pause, *rest)


def address(served):
    return "127.0.0.1", httpx2.URL(served.origin).port


def refuses(served):
    with socket.socket() as probe:
        return probe.connect_ex(address(served)) != 0


def test_sigterm_lets_streams_and_uploads_finish_and_flushes_writes(upstream, redis_url, patient_policy):
    pause, stream = paused()
    upstream.script(*[stream] * 20)
    flags = (f"--upstream={upstream.url}", f"--redis={redis_url}", f"--policy={patient_policy}", "--judge=local")
    with serve(*flags, **QUIET) as served, ExitStack() as stack:
        streams = [
            stack.enter_context(open_stream(served, messages=[QUESTION], headers={"x-keepword-session": str(number)}))
            for number in range(20)
        ]
        data = json.dumps(body("chat")).encode()
        upload = stack.enter_context(socket.create_connection(address(served), PATIENCE))
        head = f"POST /v1/chat/completions HTTP/1.1\r\nHost: x\r\nContent-Length: {len(data)}\r\n"
        upload.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in upload.recv(100)

        for _ in range(2):  # as systemd or a wrapper script may
            served.process.terminate()
            wait_until(lambda: refuses(served))
        assert http.get(f"{served.ops_url}/readyz").status_code == 503
        assert http.get(f"{served.ops_url}/healthz").status_code == 200
        upload.sendall(data)
        assert b"200 OK" in upload.recv(100)
        pause.resume()
        for each in streams:
            assert "".join(p["choices"][0]["delta"].get("content", "") for p in payloads(each.read())) == RIGHT
        assert served.process.wait(PATIENCE) == 0
    with redis.Redis.from_url(redis_url) as client:
        assert len(client.keys("*:turns.*")) == 20


def test_it_accepts_while_it_lingers_until_it_is_hurried(upstream):
    with serve(f"--upstream={upstream.url}", "--linger-seconds=600", **QUIET) as served:
        assert "connection" not in post(served).headers
        served.process.terminate()
        wait_until(lambda: http.get(f"{served.ops_url}/readyz").status_code == 503)
        for _ in range(2):
            reply = post(served)
            assert (reply.status_code, reply.headers["connection"]) == (200, "close")
        served.process.send_signal(signal.SIGINT)
        assert served.process.wait(PATIENCE) == 0


def test_a_stream_that_outlasts_the_drain_does_not_pass_for_whole(upstream):
    upstream.script(paused()[1])
    with serve(f"--upstream={upstream.url}", "--drain-seconds=0.1", **QUIET) as served, open_stream(served) as stream:
        served.process.terminate()
        with pytest.raises(httpx2.RemoteProtocolError):
            stream.read()
        assert served.process.wait(PATIENCE) == 0
